const $=s=>document.querySelector(s),Q=new URLSearchParams(location.search);
function say(t){const n=$('#notice');n.textContent=t;n.hidden=false}
function api(p,d){return fetch('/api/'+p,{method:'POST',body:new URLSearchParams(d)})}
function send(f,p,ok,bad){f.onsubmit=async e=>{e.preventDefault();const d=Object.fromEntries(new FormData(f)),x=bad&&bad(d);if(x){f.querySelector('.error').textContent=x;return}await api(p,d);f.querySelector('.error').textContent='';f.closest('dialog')?.close();const r=document.createElement('p');r.textContent=ok(d);r.setAttribute('role','status');(f.closest('dialog')||f).after(r);if(!f.querySelector('[type=checkbox]'))f.hidden=true}}
