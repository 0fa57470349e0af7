const $=s=>document.querySelector(s),Q=new URLSearchParams(location.search);
const api=(p,d)=>fetch('/api/'+p,{method:'POST',body:new URLSearchParams(d||{})});
function toast(m){const t=document.createElement('div');t.className='toast';t.setAttribute('role','status');t.textContent=m;document.body.append(t);setTimeout(()=>t.remove(),9000)}
function onform(f,p,ok,bad){f.addEventListener('submit',async e=>{e.preventDefault();const d=Object.fromEntries(new FormData(f)),m=bad&&bad(d);f.querySelector('.err')?.remove();if(m){const x=document.createElement('p');x.className='err';x.textContent=m;f.prepend(x);return}await api(p,d);ok(d)})}
function swap(f,m){const p=document.createElement('p');p.className='ok';p.textContent=m;f.replaceWith(p)}
function find(items,none){const q=(Q.get('q')||'').toLowerCase(),r=items.filter(i=>q&&q.split(/\s+/).every(w=>i[1].toLowerCase().includes(w)));$('#r').innerHTML=r.map(i=>`<div class="card"><a href="${i[0]}">${i[1]}</a></div>`).join('');$('#n').textContent=r.length?`${r.length} found for “${q}”`:none}
