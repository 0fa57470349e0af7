const $=s=>document.querySelector(s),Q=new URLSearchParams(location.search);
function post(p,d){return fetch('/api/'+p,{method:'POST',body:new URLSearchParams(d||{})})}
function toast(m){const t=document.createElement('div');t.className='toast';t.setAttribute('role','status');t.textContent=m;document.body.append(t);setTimeout(()=>t.remove(),9000)}
function wire(f,p,ok,bad){f.addEventListener('submit',async e=>{e.preventDefault();const d=Object.fromEntries(new FormData(f));let o=f.querySelector('.msg');if(!o){o=document.createElement('p');o.className='msg';f.append(o)}const no=bad&&bad(d);if(no){o.style.color='#b00';o.textContent=no;return}await post(p,d);o.style.color='';o.textContent=ok(d)})}
function find(items,none){const q=(Q.get('q')||'').toLowerCase().trim(),h=items.filter(i=>q&&q.split(/\s+/).every(w=>i[0].toLowerCase().includes(w)));$('#res').innerHTML=h.length?h.map(i=>`<li><a href="${i[1]}">${i[0]}</a></li>`).join(''):`<li>${none}</li>`}
