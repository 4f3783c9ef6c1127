"""Which model the settings name."""

from typing import TYPE_CHECKING, cast

from app.settings import Settings, reveal
from executors.model import Profile
from workbench.errors import SettingsError

if TYPE_CHECKING:
    from app.models.embedded import EmbeddedModel
    from app.models.hosted import HostedModel

HOSTED_CONTEXT = 128_000
EMBEDDED_CONTEXT = 16_384


def profile_of(settings: Settings) -> Profile:
    """The model's profile, with no provider imported."""
    if hosted := settings.azure_openai_model or settings.openai_model:
        provider = "openai" if settings.openai_model else "azure.ai.openai"
        return Profile(hosted, settings.dsstar_context_tokens or HOSTED_CONTEXT, provider)
    context = settings.dsstar_context_tokens or EMBEDDED_CONTEXT
    return Profile(name=settings.dsstar_embedded_model, context_tokens=context, provider="llama.cpp", small=True)


def choose_model(settings: Settings) -> "HostedModel | EmbeddedModel":
    """A hosted model only where one is named: a stray key or address alone never sends data anywhere."""
    limits, context = settings.limits, profile_of(settings).context_tokens
    if profile_of(settings).small:
        from app.models.embedded import EmbeddedModel

        return EmbeddedModel(
            settings.dsstar_embedded_model,
            limits,
            cache=settings.home / "engine",
            context_tokens=context,
            threads=settings.dsstar_threads,
        )
    if settings.azure_openai_model and settings.openai_model:
        raise SettingsError("provider-both-set")
    from app.models import providers
    from app.models.hosted import HostedModel

    if settings.openai_model:
        provider = providers.openai(settings.openai_base_url, reveal(settings.openai_api_key))
    elif endpoint := settings.azure_openai_endpoint:
        provider = providers.azure(endpoint, reveal(settings.azure_openai_api_key), settings.azure_openai_api_version)
    else:
        raise SettingsError("provider-no-endpoint")
    return HostedModel(
        provider,
        profile_of(settings),
        limits,
        responses=settings.dsstar_model_api == "responses" if settings.dsstar_model_api else provider.responses,
        reasoning_effort=settings.dsstar_reasoning_effort,
        light_model=settings.dsstar_light_model,
    )


def choose_judge(settings: Settings) -> "HostedModel | None":
    """The model that judges figures: Azure OpenAI's where that has an endpoint, else an OpenAI server's."""
    if not (name := settings.dsstar_judge_model):
        return None
    azure = settings.azure_openai_endpoint and not settings.openai_model
    chosen = {"azure_openai_model": name if azure else None, "openai_model": None if azure else name}
    return cast("HostedModel", choose_model(settings.model_copy(update=chosen)))
