"""Every metric and topic that deploy/ and docs/monitoring.md name is published by a real server."""

import json
import re
import tomllib

import pytest
import yaml
from paho.mqtt.client import topic_matches_sub
from prometheus_client.parser import text_string_to_metric_families

from tests.support.player import Guests
from tests.support.programs import ROOT

DEPLOY = ROOT / "deploy"
MANUAL = (ROOT / "docs" / "monitoring.md").read_text()
PROMQL_WORDS = {"sum", "max", "by", "rate", "or", "vector", "histogram_quantile", "label_values"}
ADDED_BY_PROMETHEUS = {"job", "instance"}


@pytest.fixture
def samples(server):
    """The labels of each sample's name, from the path that the scrape job names."""
    (job,) = yaml.safe_load((DEPLOY / "prometheus.yml").read_text())["scrape_configs"]
    status, body = server.request(job["metrics_path"])
    assert status == 200
    families = text_string_to_metric_families(body.decode())
    return {sample.name: set(sample.labels) for family in families for sample in family.samples}


def test_the_dashboard_names_only_metrics_and_labels_that_exist(samples):
    dashboard = json.loads((DEPLOY / "grafana-dashboard.json").read_text())
    queries = [
        f"{each['expr']} {each['legendFormat']}" for panel in dashboard["panels"] for each in panel["targets"]
    ]
    queries += [each["query"] for each in dashboard["templating"]["list"] if each["type"] == "query"]
    assert len(queries) > 10
    for query in queries:
        expression = re.sub(r"\$\w+| [\w ]*$", "", query)  # less variables, and a legend of plain words
        words = set(re.findall(r"[a-z_]+", expression)) - PROMQL_WORDS - ADDED_BY_PROMETHEUS
        (metric,) = words & samples.keys()
        assert words - {metric} <= samples[metric], query


def test_the_manual_lists_exactly_the_metrics(samples):
    published = {
        re.sub("_(bucket|count|sum)$", "", name) for name in samples if not name.endswith("_created")
    }
    named = set(re.findall(r"\b(?:tablecast|process)_[a-z_]+", MANUAL.partition("## Over MQTT")[0]))
    assert {name for name in published if name.startswith("tablecast_")} <= named <= published


def test_telegraf_and_the_manual_name_only_topics_and_keys_that_exist(server):
    inputs = tomllib.loads((DEPLOY / "telegraf.conf").read_text())["inputs"]["mqtt_consumer"]
    assert len(inputs) == 2
    with Guests(server) as guests:
        _, (ann, _) = guests.table("punto", "ann", "bob")
        ann.do("START")
        for each in inputs:
            (pattern,) = each["topics"]
            observer = guests(None, pattern)
            topic, text = observer.wait(lambda observer=observer: observer.messages, pattern)[0]
            value = json.loads(text)
            assert {*each["fieldinclude"], *each.get("tag_keys", ())} <= value.keys()
            numbers = set(each["fieldinclude"]).difference(each.get("json_string_fields", ()))
            assert all(type(value[key]) in (int, float) for key in numbers)
            for rule in each.get("topic_parsing", ()):
                assert topic_matches_sub(rule["topic"], topic)
                assert rule["tags"].count("/") == topic.count("/")
            assert all(f"`{key}`" in MANUAL for key in value)
