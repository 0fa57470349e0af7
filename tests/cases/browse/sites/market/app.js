const $=s=>document.querySelector(s),Q=new URLSearchParams(location.search);
const say=t=>{$('#out').textContent=t},post=(p,b='')=>fetch('/api/'+p,{method:'POST',body:b});
const data=f=>new URLSearchParams(new FormData(f)).toString();
function handle(f,p,fn){f.onsubmit=async e=>{e.preventDefault();await post(p,data(f));fn(Object.fromEntries(new FormData(f)))}}
