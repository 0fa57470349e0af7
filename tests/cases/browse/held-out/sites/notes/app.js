const $=s=>document.querySelector(s),Q=new URLSearchParams(location.search);
function api(p,d){return fetch('/api/'+p,{method:'POST',body:new URLSearchParams(d||{})})}
function toast(t){$('#toast').textContent=t;$('#toast').hidden=false}
function act(p,d,t){return api(p,d).then(()=>toast(t))}
function send(f,p,t){api(p,new FormData(f)).then(()=>{f.querySelector('.msg').textContent=t});return false}
function later(f){fetch('/api/load?delay=1600').then(f)}
function shadow(n,h,f){customElements.define(n,class extends HTMLElement{connectedCallback(){const r=this.attachShadow({mode:'open'});r.innerHTML=h;f(r)}})}
