const $=s=>document.querySelector(s), Q=new URLSearchParams(location.search);
function say(t){$('#out').textContent=t}
function save(p,d,t){fetch('/api/'+p,{method:'POST',body:new URLSearchParams(d)});say(t)}
function send(f,p,t){save(p,new FormData(f),t);return false}
