const $=s=>document.querySelector(s),Q=new URLSearchParams(location.search),say=t=>{$('#out').textContent=t},post=(p,d={})=>fetch('/api/'+p,{method:'POST',body:new URLSearchParams(d)});
function form(p,cb,f=$('form')){f.onsubmit=async e=>{e.preventDefault();const d=new FormData(f);await post(p,d);cb(Object.fromEntries(d),f)}}
