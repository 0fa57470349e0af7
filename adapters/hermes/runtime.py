"""What Hermes knows and its plugin API does not give. Its slow modules are imported late."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from .client import Json


@dataclass(frozen=True)
class Provider:
    name: str
    connection: Json  # base_url, api_key and api_mode

    def qualified(self, model: str) -> str:
        return f"{self.name}/{model}"

    def own_name(self, model: str | None) -> str | None:
        """What this provider calls one of Farebox's models, if it is this provider's."""
        name, _, rest = (model or "").partition("/")
        return rest if name == self.name else None


def current_provider() -> Provider:
    """That of the turn which this thread runs, or else the configured one."""
    from agent import auxiliary_client

    connection = {
        key: auxiliary_client._runtime_main_value(key) for key in ("base_url", "api_key", "api_mode")
    }
    return Provider(auxiliary_client._read_main_provider() or "auto", connection)


def configured_model() -> str:
    from agent.auxiliary_client import _read_main_model

    return str(_read_main_model())


def models_of(provider: Provider) -> list[Json]:
    """Those in Hermes's own lists and the user's, at the prices that it has on disk. Nothing is fetched."""
    from agent import models_dev
    from hermes_cli import config, models

    address = provider.connection["base_url"].rstrip("/")
    listed = [
        name
        for entry in config.get_compatible_custom_providers(config.load_config_readonly())
        if entry.get("base_url", "").rstrip("/") == address
        for name in entry.get("models") or []
    ]
    curated = {"openrouter": [name for name, _ in models.OPENROUTER_MODELS]} | models._PROVIDER_MODELS
    catalogue = models_dev._models_dev_cache or models_dev._load_disk_cache()
    known = catalogue.get(models_dev.PROVIDER_TO_MODELS_DEV.get(provider.name), {}).get("models", {})

    def offer(name: str) -> Json:
        cost, limit = (known.get(name, {}).get(part) or {} for part in ("cost", "limit"))
        return {
            "id": provider.qualified(name),
            "listed": bool(listed),
            "input": cost.get("input", 0),
            "output": cost.get("output", 0),
            "read": cost.get("cache_read", 0),
            "write": cost.get("cache_write", 0),
        } | ({"window": limit["context"]} if limit.get("context") else {})

    return [offer(name) for name in listed or curated.get(provider.name, [])]


def skills() -> list[Json]:
    from tools.skills_tool import _find_all_skills

    return [{"name": each["name"], "description": each["description"]} for each in _find_all_skills()]


def tools() -> list[Json]:
    """Those of the agent that was set up last."""
    import model_tools
    from tools.registry import registry

    return [
        {"name": name, "description": (registry.get_schema(name) or {}).get("description", "")}
        for name in model_tools._last_resolved_tool_names
    ]


def folder(task_id: str) -> str:
    """Where the task's relative paths start. It follows the shell's `cd`."""
    from tools.file_tools import _resolve_base_dir

    return str(_resolve_base_dir(task_id or "default"))


def session_in_context() -> str:
    from gateway.session_context import get_session_env

    return str(get_session_env("HERMES_SESSION_ID", ""))


def usage_of(response: Any, provider: str | None = None, api_mode: str | None = None) -> Json | None:
    """In the Messages API's shape, and by the same sums as Hermes's own totals."""
    from agent.usage_pricing import normalize_usage

    if not getattr(response, "usage", None):
        return None
    usage = normalize_usage(response.usage, provider=provider, api_mode=api_mode)
    return {
        "input_tokens": usage.input_tokens,
        "output_tokens": usage.output_tokens,
        "cache_read_input_tokens": usage.cache_read_tokens,
        "cache_creation_input_tokens": usage.cache_write_tokens,
    }


def _side_client(provider: Provider, model: str) -> Any:
    """Only one for the conversation's own address. `call_llm` would fall back to other providers."""
    from agent import anthropic_adapter, auxiliary_client

    key, address = provider.connection["api_key"], provider.connection["base_url"]
    if provider.name == "anthropic":  # whose usual client ignores a proxy's address
        native = anthropic_adapter.build_anthropic_client(key, address)
        is_oauth = anthropic_adapter._is_oauth_token(key)
        return auxiliary_client.AnthropicAuxiliaryClient(native, model, key, address, is_oauth=is_oauth)
    client, _ = auxiliary_client.resolve_provider_client(
        provider.name,
        model,
        explicit_base_url=address,
        explicit_api_key=key,
        api_mode=provider.connection["api_mode"],
    )
    return client if client and urlsplit(str(client.base_url)).netloc == urlsplit(address).netloc else None


def complete(provider: Provider, request: Json) -> Json:
    """A side call on the conversation's credentials. It is not among Hermes's own totals."""
    from agent.auxiliary_client import _build_call_kwargs

    model = provider.own_name(request.get("model"))
    client = _side_client(provider, model) if model and not request.get("continues") else None
    if not client:
        return {"cause": "Hermes has no such call"}
    texts = {"system": request.get("system"), "user": request["prompt"]}
    arguments = _build_call_kwargs(
        provider.name,
        model,
        [{"role": role, "content": text} for role, text in texts.items() if text],
        max_tokens=request.get("max_tokens"),
        timeout=request["timeout_ms"] / 1000,
        base_url=provider.connection["base_url"],
    )
    response = client.chat.completions.create(**arguments)
    text = response.choices[0].message.content or ""
    return {"text": text, "usage": usage_of(response), "model": request["model"]}
