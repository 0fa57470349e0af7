const $=s=>document.querySelector(s),Q=new URLSearchParams(location.search);
function api(p,d){return fetch('/api/'+p,{method:'POST',body:new URLSearchParams(d||{})})}
function toast(t){const d=document.createElement('div');d.className='toast';d.setAttribute('role','status');d.textContent=t;document.body.append(d);setTimeout(()=>d.remove(),9000)}
function act(p,d,t){return api(p,d).then(()=>toast(t))}
function form(f,p,ok,bad){f.onsubmit=async e=>{e.preventDefault();const d=Object.fromEntries(new FormData(f));await api(p,d);f.querySelector('.msg')?.remove();const err=bad&&bad(d),m=document.createElement('p');m.className='msg'+(err?' err':'');m.textContent=err||ok(d);f.append(m)}}
function later(ms,f){fetch('/api/load?delay='+ms).then(f)}
function find(items,none){const w=(Q.get('q')||'').toLowerCase().split(/\s+/).filter(Boolean),r=items.filter(i=>w.every(x=>i[0].toLowerCase().includes(x)));$('#r').innerHTML=r.length?r.map(i=>`<article class=card><h3><a href="${i[1]}">${i[0]}</a></h3></article>`).join(''):none}
function widget(n,h,f){customElements.define(n,class extends HTMLElement{connectedCallback(){const r=this.attachShadow({mode:'open'});r.innerHTML=h;f(r)}})}
