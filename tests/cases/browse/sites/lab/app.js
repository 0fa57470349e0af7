const $=s=>document.querySelector(s);
function say(t){$('#out').textContent=t}
function post(p,b){return fetch('/api/'+p,{method:'POST',body:b instanceof HTMLFormElement?new URLSearchParams(new FormData(b)):b||''})}
