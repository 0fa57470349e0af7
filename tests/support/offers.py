"""Plays the adapter of a host that offers models. The lists and their prices are made up."""

import json

SMALL, MIDDLE, LARGE = "acme/acme-2-mini", "acme/acme-2-medium", "acme/acme-2-max"


def offer(id, output=0, **more):
    return {"id": id, "input": output / 5, "output": output, "window": 200000} | more


ACME = [offer(SMALL, 2), offer(MIDDLE, 10), offer(LARGE, 30)]


def serve(home, offered=ACME, own_model=LARGE, session="s", **settings):
    home.write_config(json.dumps({"preset": "auto"} | settings))
    return home.serve(host="pi", session=session, own_model=own_model, models=offered)


def dispatch(pi, text, agent="a", **fields):
    return pi.send("spawn", **{"agent": agent, "type": "worker", "text": text, "at_once": True} | fields)
