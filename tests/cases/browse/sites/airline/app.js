const $=s=>document.querySelector(s), Q=new URLSearchParams(location.search);
function api(path,data){return fetch('/api/'+path,{method:'POST',body:new URLSearchParams(data||{})})}
function toast(t){document.querySelectorAll('.toast').forEach(e=>e.remove());const d=document.createElement('div');d.className='toast';d.setAttribute('role','status');d.textContent=t;document.body.append(d);setTimeout(()=>d.remove(),9000)}
function send(f,path,msg){api(path,new FormData(f)).then(()=>{const p=document.createElement('p');p.className='note';p.textContent=msg;f.replaceWith(p)});return false}
function refuse(f,msg){let p=f.querySelector('.err');if(!p){p=document.createElement('p');p.className='err';f.prepend(p)}p.textContent=msg;return false}
function later(ms,fn){fetch('/api/data?delay='+ms).then(fn)}
function results(items,none){const q=(Q.get('q')||'').trim(),w=q.toLowerCase().match(/[a-z0-9]+/g)||[];const h=items.filter(i=>w.length&&w.every(x=>i[0].toLowerCase().includes(x)));$('#count').textContent=h.length?h.length+' found for “'+q+'”':none;$('#hits').innerHTML=h.map(i=>`<li><a href="${i[1]}">${i[0]}</a></li>`).join('')}
function widget(name,html,init){customElements.define(name,class extends HTMLElement{connectedCallback(){const r=this.attachShadow({mode:'open'});r.innerHTML=html;init(s=>r.querySelector(s))}})}
