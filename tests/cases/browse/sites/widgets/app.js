const $=s=>document.querySelector(s),all=s=>[...document.querySelectorAll(s)],Q=new URLSearchParams(location.search);
function say(m){$('#out').textContent=m}
function api(p,d,m){return fetch('/api/'+p,{method:'POST',body:new URLSearchParams(d)}).then(()=>{if(m)say(m)})}
function send(f,p,m){api(p,new FormData(f),m);return false}
