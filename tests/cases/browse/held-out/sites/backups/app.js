const $=s=>document.querySelector(s),Q=new URLSearchParams(location.search);
const post=(p,d={})=>fetch('/api/'+p,{method:'POST',body:new URLSearchParams(d)});
function toast(t){$('#toast').textContent=t;$('#toast').hidden=false}
function act(p,t,d){post(p,d).then(()=>toast(t))}
function send(f,p,t){act(p,t,new FormData(f));f.closest('dialog')?.close();return false}
function refuse(f,t){f.querySelector('.err')?.remove();const p=document.createElement('p');p.className='err';p.textContent=t;f.prepend(p);return false}
function later(h){fetch('/api/load?delay=1400').then(()=>$('#late').innerHTML=h)}
function shadow(n,h,f){customElements.define(n,class extends HTMLElement{connectedCallback(){const r=this.attachShadow({mode:'open'});r.innerHTML=h;f(r)}})}
function results(a){const q=(Q.get('q')||'').trim().toLowerCase(),m=a.filter(x=>q&&q.split(/\s+/).every(w=>x[0].toLowerCase().includes(w)));$('#res').innerHTML=m.map(x=>`<li><a href="${x[1]}">${x[0]}</a></li>`).join('');$('#n').textContent=m.length?`${m.length} found for “${q}”`:$('#n').dataset.none}
