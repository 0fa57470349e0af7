const $=s=>document.querySelector(s), Q=new URLSearchParams(location.search);
const esc=s=>String(s).replace(/[&<>"]/g,c=>'&#'+c.charCodeAt(0)+';');
const data=f=>Object.fromEntries(new FormData(f));
const post=(p,d={})=>fetch('/api/'+p,{method:'POST',body:new URLSearchParams(d)});
function toast(t){$('#toast').textContent=t;clearTimeout(toast.t);toast.t=setTimeout(()=>$('#toast').textContent='',9000)}
function on(s,fn){const f=typeof s=='string'?$(s):s;f.onsubmit=e=>{e.preventDefault();fn(data(f),f)}}
