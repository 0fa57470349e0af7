const $=s=>document.querySelector(s),$$=s=>[...document.querySelectorAll(s)],Q=new URLSearchParams(location.search);
function api(p,d){return fetch('/api/'+p,{method:'POST',body:new URLSearchParams(d||{})})}
function toast(t){$('#toast').textContent=t;setTimeout(()=>$('#toast').textContent='',8000)}
function form(s,p,ok,bad){const f=typeof s=='string'?$(s):s;f.onsubmit=async e=>{e.preventDefault();const fd=new FormData(f),d=Object.fromEntries(fd),m=bad&&bad(d);f.querySelector('.err')?.remove();if(m){const x=document.createElement('p');x.className='err';x.textContent=m;f.append(x);return}await api(p,fd);ok(d,f)}}
function swap(f,t){const p=document.createElement('p');p.textContent=t;f.replaceWith(p)}
function find(rows,none){const w=(Q.get('q')||'').toLowerCase().match(/[a-z0-9]+/g)||[];$('#res').innerHTML=rows.filter(r=>w.every(x=>(r[1]+' '+r[2]).toLowerCase().includes(x))).map(r=>`<article class=card><h3><a href="${r[0]}">${r[1]}</a></h3><p>${r[2]}</p></article>`).join('')||`<p>${none}</p>`}
