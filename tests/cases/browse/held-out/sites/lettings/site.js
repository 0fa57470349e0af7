const post = (to, data) => fetch("/api/" + to, { method: "POST", body: new URLSearchParams(data) });
function wire(root) {
  const say = (text) => { const box = root.querySelector(".notice"); box.textContent = text; box.scrollIntoView({ block: "nearest" }); };
  root.addEventListener("submit", async (event) => {
    const form = event.target, d = form.dataset, data = {};
    if (!d.to) return;
    event.preventDefault();
    for (const f of form.elements) {
      if (!f.name || (f.type === "radio" && !f.checked)) continue;
      data[f.name] = f.type === "checkbox" ? (f.checked ? "yes" : "no") : f.value.trim();
    }
    await post(d.to, data);
    if (d.need && Object.entries(JSON.parse(d.need)).some(([k, v]) => !new RegExp("^(" + v + ")$").test(data[k]))) return say(d.bad);
    if (d.next) return location.assign(d.next);
    say(d.ok.replace(/\{(\w+)\}/g, (_, k) => data[k]));
    if (!form.querySelector("select, [type=checkbox]")) form.hidden = true;
  });
  root.addEventListener("click", async (event) => {
    const control = event.target.closest("[data-act], [data-open], [data-shut]");
    if (!control || control.disabled) return;
    event.preventDefault();
    const d = control.dataset, layer = control.closest(".layer");
    if (d.open) { const box = root.getElementById(d.open); return box.showModal ? box.showModal() : (box.hidden = false); }
    if (d.ask && !confirm(d.ask)) return;
    if (layer) layer.close ? layer.close() : (layer.hidden = true);
    if (!d.act) return;
    await post(d.act, { item: d.item });
    (layer ? root.querySelector(`[data-open="${layer.id}"]`) : control).replaceWith(d.after);
    say(d.ok);
  });
}
wire(document);
