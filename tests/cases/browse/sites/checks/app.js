const $=s=>document.querySelector(s),Q=new URLSearchParams(location.search);
const say=t=>{$('#msg').textContent=t};
const post=(p,d={})=>fetch('/api/'+p,{method:'POST',body:new URLSearchParams(d)});
function send(f,p,t){post(p,new FormData(f)).then(()=>say(t));return false}
