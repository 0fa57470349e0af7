const $=s=>document.querySelector(s),Q=new URLSearchParams(location.search);
const api=(p,d={})=>fetch('/api/'+p,{method:'POST',body:new URLSearchParams(d)});
function toast(t){const e=document.createElement('div');e.className='toast';e.setAttribute('role','status');e.textContent=t;document.body.append(e);setTimeout(()=>e.remove(),7000)}
function form(f,p,ok,bad){f.addEventListener('submit',async e=>{e.preventDefault();const d=Object.fromEntries(new FormData(f));await api(p,d);f.querySelector('.err')?.remove();const why=bad&&bad(d),m=document.createElement('p');m.textContent=why||ok(d);if(why){m.className='err';f.prepend(m)}else f.replaceWith(m)})}
function late(p,ms,fn){fetch('/api/'+p+'?delay='+ms).then(fn)}
function search(items,none){const q=(Q.get('q')||'').trim().toLowerCase(),r=items.filter(i=>q.split(/\s+/).every(w=>i.join(' ').toLowerCase().includes(w)));$('#out').innerHTML=r.length?'<p>'+r.length+' found</p>'+r.map(i=>`<article class="card"><h3><a href="${i[0]}">${i[1]}</a></h3><p>${i[2]}</p></article>`).join(''):none}
