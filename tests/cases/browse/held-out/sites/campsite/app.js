const $=s=>document.querySelector(s),Q=new URLSearchParams(location.search);
function api(p,b){return fetch('/api/'+p,{method:'POST',body:new URLSearchParams(b||{})})}
function say(t){$('#toast').textContent=t;$('#toast').hidden=false}
function act(p,t,b){return api(p,b).then(()=>say(t))}
document.addEventListener('submit',e=>{const f=e.target;if(!f.dataset.api)return;e.preventDefault();const d=new FormData(f),bad=window.refuse&&refuse(Object.fromEntries(d));if(bad)return say(bad);f.closest('dialog')?.close();act(f.dataset.api,f.dataset.ok,d)});
function find(items,none){const q=(Q.get('q')||'').toLowerCase().split(/\s+/),r=items.filter(i=>q.every(w=>i[0].toLowerCase().includes(w)));$('#results').innerHTML=r.length?r.map(i=>`<article><a href="${i[1]}">${i[0]}</a></article>`).join(''):none}
