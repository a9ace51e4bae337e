"""The files in tools/deploy: strictly valid, true to each other, and their commands really run."""

import copy
import json
import os
import re
import signal
import subprocess

import kubernetes.client
import pytest
import yaml
from agones import faults
from serving import PATIENCE, eventually
from test_agones import sidecar  # noqa: F401

pytest_plugins = ["serving"]

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}


class Loader(yaml.SafeLoader):
    def construct_mapping(self, node, deep=False):
        mapping = super().construct_mapping(node, deep)
        assert len(mapping) == len(node.value), f"a key is repeated {node.start_mark}"
        return mapping


@pytest.fixture
def deploy(root):
    return {path.stem: yaml.load(path.read_text(), Loader)
            for path in (root / "tools" / "deploy").glob("*.yaml")}


@pytest.fixture
def image(root):
    """The Dockerfile's instructions, each with a list of what it is given."""
    text = (root / "tools" / "deploy" / "Dockerfile").read_text().replace("\\\n", "")
    found = {}
    for name, rest in re.findall(r"^([A-Z]+) (.*)$", text, re.M):
        found.setdefault(name, []).append(rest)
    return found


def exactly(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


def model(name):
    """The schema of a type in Kubernetes' own client, whose models come from its API."""
    simple = {"str": TEXT, "int": WHOLE, "bool": {"type": "boolean"}, "datetime": TEXT,
              "object": {}}
    if name in simple:
        return simple[name]
    if inner := re.fullmatch(r"list\[(.*)\]", name):
        return {"type": "array", "items": model(inner[1])}
    if inner := re.fullmatch(r"dict[(\[]str, (.*)[)\]]", name):
        return {"type": "object", "additionalProperties": model(inner[1])}
    kind = getattr(kubernetes.client, name)
    return {"type": "object", "properties": {
        key: model(kind.openapi_types[field]) for field, key in kind.attribute_map.items()}}


def resource(version, kind, spec):
    return exactly(apiVersion={"enum": [version]}, kind={"enum": [kind]},
                   metadata=model("V1ObjectMeta"), spec=spec)


def maps_within(value, path=()):
    if isinstance(value, dict):
        yield path, value
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from maps_within(value[key], (*path, key))


def check(manifest, schema):
    """It is valid, and is not with any one key misspelt, bar the names in open maps."""
    assert faults(manifest, schema) == []
    for path, found in maps_within(manifest):
        if path[-1:] not in [("counters",), ("labels",), ("requests",), ("limits",)]:
            for key in found:
                broken = copy.deepcopy(manifest)
                place = dict(maps_within(broken))[path]
                place[key + "x"] = place.pop(key)
                assert faults(broken, schema), (*path, key)


def pod_of(fleet):
    return fleet["spec"]["template"]["spec"]["template"]


def test_the_fleet_fits_the_schema_of_agones(deploy, shared):
    schema = json.loads((shared / "agones" / "fleet.schema.json").read_text())
    check(deploy["fleet"], resource("agones.dev/v1", "Fleet", schema["properties"]["spec"]))


def test_the_job_and_the_fleets_pod_fit_the_models_of_kubernetes(deploy):
    spec = model("V1JobSpec")
    spec["properties"].setdefault("backoffLimitPerIndex", WHOLE)  # Newer than Debian 12's client.
    check(deploy["replay-job"], resource("batch/v1", "Job", spec))
    check(pod_of(deploy["fleet"]), model("V1PodTemplateSpec"))


def test_the_autoscaler_follows_a_counter_of_the_fleet(deploy):
    """No package carries its schema, so this lists the keys that a Counter policy has."""
    fleet, autoscaler = deploy["fleet"], deploy["autoscaler"]
    counters = fleet["spec"]["template"]["spec"]["counters"]
    check(autoscaler, resource("autoscaling.agones.dev/v1", "FleetAutoscaler", exactly(
        fleetName={"enum": [fleet["metadata"]["name"]]},
        policy=exactly(type={"enum": ["Counter"]}, counter=exactly(
            key={"enum": list(counters)},
            bufferSize=WHOLE, minCapacity=WHOLE, maxCapacity=WHOLE)))))
    policy = autoscaler["spec"]["policy"]["counter"]
    assert 0 < policy["bufferSize"] < policy["minCapacity"] < policy["maxCapacity"]


def test_the_fleet_leaves_its_size_to_the_autoscaler_and_drains_before_an_eviction(deploy):
    spec, pod = deploy["fleet"]["spec"], pod_of(deploy["fleet"])["spec"]
    assert "replicas" not in spec
    assert spec["template"]["spec"]["eviction"] == {"safe": "Always"}
    drain, = re.findall(r"--drain=(\d+)s", " ".join(pod["containers"][0]["args"]))
    # Stopping takes up to 4 s more, and the cluster autoscaler waits for ten minutes.
    assert int(drain) + 4 < pod["terminationGracePeriodSeconds"] <= 600


def test_an_allocation_takes_a_spare_room_of_any_server_but_a_retiring_one(deploy):
    fleet, allocation = deploy["fleet"], deploy["allocation"]["spec"]
    labels = {"agones.dev/fleet": fleet["metadata"]["name"],
              **fleet["spec"]["template"]["metadata"]["labels"]}
    retiring = {**labels, **fleet["spec"]["allocationOverflow"]["labels"]}
    assert [each["gameServerState"] for each in allocation["selectors"]] == ["Allocated", "Ready"]
    for selector in allocation["selectors"]:
        assert labels.items() >= selector["matchLabels"].items()
        assert not retiring.items() >= selector["matchLabels"].items()
        assert selector["counters"] == {"rooms": {"minAvailable": 1}}
    assert allocation["counters"] == {"rooms": {"action": "Increment", "amount": 1}}


def test_each_server_gets_a_folder_of_its_own_where_the_job_looks(deploy, image, tmp_path):
    pod, job = pod_of(deploy["fleet"])["spec"], deploy["replay-job"]
    maker, = pod["initContainers"]
    volume = maker["volumeMounts"][0]["mountPath"]
    user, = image["USER"]
    assert user in maker["command"][-1] and maker["image"] == pod["containers"][0]["image"]
    subprocess.run(  # Only root may give a folder away, so the test gives it to itself.
        [word.replace(volume, str(tmp_path)).replace(user, f"{os.getuid()}:{os.getgid()}")
         for word in maker["command"]], env={"PATH": os.defpath, "POD": "pod"}, check=True)
    mount, = pod["containers"][0]["volumeMounts"]
    folder = tmp_path / mount["subPathExpr"].replace("$(POD)", "pod")
    searched, = job["spec"]["template"]["spec"]["containers"][0]["volumeMounts"]
    assert folder.is_dir() and folder.parent == tmp_path / searched["subPath"]
    assert list(job["metadata"]) == ["generateName"]


def environment_of(image, foliot):
    """The image's, but on loopback and in the test's folder."""
    given = dict(each.split("=") for each in image["ENV"])
    assert all(f"[{name}]" in foliot("help", "serve").stdout for name in given)
    return {**given, "FOLIOT_HOST": "127.0.0.1", "FOLIOT_RECORD_DIR": "recordings"}


def test_the_images_command_serves_its_port(image, foliot, serve):
    command, = json.loads(image["CMD"][0])
    assert json.loads(image["ENTRYPOINT"][0]) == ["foliot"]
    server = serve(command=command, game=None, env=environment_of(image, foliot))
    assert server.join().welcome["game"]["name"] == "arena"
    assert re.search(rf"--port .*\b{image['EXPOSE'][0]}\b", foliot("help", command).stdout)


def test_the_fleets_command_reports_the_counters_that_it_declares(
        deploy, image, foliot, sidecar, serve):  # noqa: F811
    spec = deploy["fleet"]["spec"]["template"]["spec"]
    container, = pod_of(deploy["fleet"])["spec"]["containers"]
    assert [(port["protocol"], str(port["containerPort"])) for port in spec["ports"]] == [
        ("TCP", *image["EXPOSE"])]
    assert f"FOLIOT_RECORD_DIR={container['volumeMounts'][0]['mountPath']}" in image["ENV"]

    foliot("ticket", "--new-key", "key")
    secret = {"ticket-key": (foliot.folder / "key.pub").read_text(), "operator-token": "a" * 32}
    env = {each["name"]: secret[each["valueFrom"]["secretKeyRef"]["key"]]
           for each in container["env"] if "secretKeyRef" in each["valueFrom"]}
    sidecar.counters = dict.fromkeys(spec["counters"], (0, 0))
    command, *words = container["args"]
    server = serve(*words, command=command, game=None,
                   env={**environment_of(image, foliot), **env, **sidecar.start().env})
    eventually(lambda: sidecar.state == "Ready" and sidecar.counters["rooms"][0])
    assert sidecar.counters == {
        name: (each["count"], each["capacity"]) for name, each in spec["counters"].items()}

    flags = "bots", "--port", server.port, "--room", "match", "--for", "0s"
    assert foliot.json(*flags, status=1)["joined"] == 0
    assert foliot.json(*flags, "--key-file", "key")["joined"] == 4
    server.ctl("rooms")
    sidecar.labels = deploy["fleet"]["spec"]["allocationOverflow"]["labels"]
    eventually(lambda: "retiring" in server.log)
    server.stop(signal.SIGINT)  # SIGTERM would wait for the match.


@pytest.mark.parametrize("count", [3, 11])
def test_the_jobs_shards_replay_each_recording_once(deploy, foliot, binary, count):
    spec = deploy["replay-job"]["spec"]
    container, = spec["template"]["spec"]["containers"]
    assert container["image"] == pod_of(deploy["fleet"])["spec"]["containers"][0]["image"]
    names = [f"recordings/pod{n % 2}/match{n}.replay" for n in range(count)]
    for seed, name in enumerate(names):
        (foliot.folder / name).parent.mkdir(parents=True, exist_ok=True)
        foliot("run", "duel", "--ticks", 30, "--seed", seed, "--record", name)
    mount = container["volumeMounts"][0]["mountPath"]

    def run_shards():
        return [subprocess.run(
            [word.replace(mount, "recordings") for word in container["command"]],
            env={"PATH": f"{binary.parent}:{os.defpath}", "JOB_COMPLETION_INDEX": str(index)},
            cwd=foliot.folder, capture_output=True, text=True, timeout=PATIENCE)
            for index in range(spec["completions"])]
    shards = run_shards()
    assert {shard.returncode for shard in shards} == {0}
    played = re.findall(r"recordings/\S+\.replay", "".join(shard.stdout for shard in shards))
    assert sorted(played) == sorted(names)

    foliot.write(names[0], "not a recording")
    assert sum(shard.returncode != 0 for shard in run_shards()) == 1


def test_the_image_installs_what_building_the_package_needs(image, root):
    wanted = subprocess.check_output(
        ["sh", "-c", ". tools/setup.sh && echo $build_packages $packaging_packages"],
        cwd=root, text=True)
    installed = image["RUN"][0].split("--no-install-recommends")[1]
    assert set(installed.split()) == {word.split(":")[0] for word in wanted.split()}
