"""OpenTelemetry traces and metrics: names, counts and times, never a question, a cell, a script or an error's words.

The providers are not made global, so no library adds spans with such content to them.
"""

import contextlib
from collections.abc import Iterator

from opentelemetry import metrics, trace
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
from opentelemetry.util.re import parse_env_headers

from app.models.choice import profile_of
from app.settings import Settings, reveal
from executors.record import Event, Run

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900)


class Telemetry:
    """Does nothing unless `OTEL_EXPORTER_OTLP_ENDPOINT` is set."""

    def __init__(self, settings: Settings) -> None:
        self._tracer: trace.Tracer = trace.NoOpTracer()
        meter: metrics.Meter = metrics.NoOpMeter("dsstar")
        self._closers, self._provider = [], profile_of(settings).provider
        if endpoint := (settings.otel_exporter_otlp_endpoint or "").rstrip("/"):
            from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
            from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
            from opentelemetry.sdk.metrics import MeterProvider
            from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
            from opentelemetry.sdk.resources import Resource
            from opentelemetry.sdk.trace import TracerProvider
            from opentelemetry.sdk.trace.export import BatchSpanProcessor

            resource = Resource.create({"service.name": settings.otel_service_name})
            headers = dict(parse_env_headers(reveal(settings.otel_exporter_otlp_headers) or "", liberal=True))
            tracing = TracerProvider(resource=resource)
            tracing.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(f"{endpoint}/v1/traces", headers=headers)))
            reader = PeriodicExportingMetricReader(OTLPMetricExporter(f"{endpoint}/v1/metrics", headers=headers))
            metering = MeterProvider([reader], resource)
            self._tracer, meter = tracing.get_tracer("dsstar"), metering.get_meter("dsstar")
            self._closers = [tracing.shutdown, metering.shutdown]
        self._running = meter.create_up_down_counter("dsstar.runs.active", "{run}", "Runs in progress in this process")
        self._runs = meter.create_histogram("dsstar.run.duration", "s", explicit_bucket_boundaries_advisory=_SECONDS)
        self._tokens = meter.create_counter("dsstar.tokens", "{token}", "Of finished runs")
        self._requests = meter.create_histogram(
            "http.server.request.duration", "s", explicit_bucket_boundaries_advisory=_SECONDS
        )

    def start_request(self, traceparent: str | None) -> trace.Span:
        return self._start("request", traceparent, trace.SpanKind.SERVER)

    def end_request(self, span: trace.Span, method: str, route: str, status: int, seconds: float) -> None:
        about: dict[str, str | int] = {"http.request.method": method, "http.route": route}
        about["http.response.status_code"] = status
        span.update_name(f"{method} {route}")
        span.set_attributes(about)
        span.set_status(trace.StatusCode.ERROR if status >= 500 else trace.StatusCode.UNSET)
        span.end()
        self._requests.record(seconds, about)

    @contextlib.contextmanager
    def run(self, run_id: str, traceparent: str | None) -> Iterator[trace.Span]:
        span = self._start("invoke_agent dsstar", traceparent, trace.SpanKind.CONSUMER)
        span.set_attributes({"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "dsstar"})
        span.set_attributes({"gen_ai.provider.name": self._provider, "dsstar.run.id": run_id})
        self._running.add(1)
        try:
            yield span
        finally:
            self._running.add(-1)
            span.end()

    def node(self, run: trace.Span, event: Event) -> None:
        if not run.is_recording():
            return
        started = int(event.started.timestamp() * 1e9)
        name, about = _named(event, self._provider)
        kind = trace.SpanKind.CLIENT if event.kind == "agent" else trace.SpanKind.INTERNAL
        span = self._tracer.start_span(name, trace.set_span_in_context(run), kind, about, start_time=started)
        span.set_attributes({"dsstar.attempt": event.attempt, "dsstar.node.kind": event.kind})
        span.set_status(trace.StatusCode.ERROR if event.output.get("error") else trace.StatusCode.UNSET)
        span.end(started + int(event.seconds * 1e9))

    def finished(self, span: trace.Span, run: Run) -> None:
        about = {"dsstar.status": run.status, "dsstar.effort": run.effort, "dsstar.fault": run.fault or "none"}
        span.set_attributes(about)
        span.set_status(trace.StatusCode.ERROR if run.status == "failed" else trace.StatusCode.UNSET)
        self._runs.record(run.usage.seconds, about)
        self._tokens.add(run.usage.input_tokens, {"gen_ai.token.type": "input"})
        self._tokens.add(run.usage.output_tokens, {"gen_ai.token.type": "output"})

    def close(self) -> None:
        for close in self._closers:
            close()

    def _start(self, name: str, traceparent: str | None, kind: trace.SpanKind) -> trace.Span:
        parent = TraceContextTextMapPropagator().extract({"traceparent": traceparent} if traceparent else {})
        return self._tracer.start_span(name, parent, kind)


def _named(event: Event, provider: str) -> tuple[str, dict[str, str | int]]:
    """A span's name and attributes, by OpenTelemetry's conventions for generative AI."""
    if event.kind == "tool":
        return f"execute_tool {event.node}", {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": event.node}
    if event.kind == "executor":
        return event.node, {}
    return f"chat {event.model}", {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": provider,
        "gen_ai.request.model": event.model,
        "gen_ai.agent.name": event.node,
        "gen_ai.usage.input_tokens": event.input_tokens,
        "gen_ai.usage.output_tokens": event.output_tokens,
    }


def traceparent_of(span: trace.Span) -> str | None:
    """What lets a worker on any machine go on with this span's trace."""
    carrier: dict[str, str] = {}
    TraceContextTextMapPropagator().inject(carrier, trace.set_span_in_context(span))
    return carrier.get("traceparent")
