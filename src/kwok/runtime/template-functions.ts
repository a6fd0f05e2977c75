// KWOK's own template functions, in the world of a simulation.
import { fromMilliseconds } from '../../languages/go/time.ts';
import { formatRfc3339 } from '../../languages/go/time-layout.ts';
import type { Family } from '../../languages/template/evaluate/call.ts';
import { show } from '../../languages/template/evaluate/format.ts';
import { toJson } from '../../languages/template/evaluate/json.ts';
import { goQuote, repeat, replaceAll } from '../../languages/template/evaluate/text.ts';
import { fromJson, type Value } from '../../languages/template/evaluate/value.ts';
import { toYaml } from '../../languages/template/evaluate/yaml.ts';
import { FIRST_POD_IP, NODE_IP } from './addresses.ts';
import type { RunContext } from './context.ts';

const NODE_CONDITIONS = [
  ['Ready', 'True', 'KubeletReady', 'kubelet is posting ready status'],
  ['MemoryPressure', 'False', 'KubeletHasSufficientMemory', 'kubelet has sufficient memory available'],
  ['DiskPressure', 'False', 'KubeletHasNoDiskPressure', 'kubelet has no disk pressure'],
  ['PIDPressure', 'False', 'KubeletHasSufficientPID', 'kubelet has sufficient PID available'],
  ['NetworkUnavailable', 'False', 'RouteCreated', 'RouteController created a route'],
].map(([type, status, reason, message]) => ({
  type,
  status,
  reason,
  message,
  lastHeartbeatTime: null,
  lastTransitionTime: null,
}));

export function kwokFunctions({
  now,
  startTime,
  kwokVersion,
  newPodIp = () => FIRST_POD_IP,
}: RunContext): Family {
  return {
    Now: () => timestamp(now),
    StartTime: () => timestamp(startTime),
    Version: () => `${kwokVersion}.0`,
    Quote: quote,
    YAML: yaml,
    NodeConditions: () => fromJson(NODE_CONDITIONS),
    NodeName: () => 'kwok-controller',
    NodePort: () => 10247,
    NodeIP: () => NODE_IP,
    NodeIPWith: () => NODE_IP,
    NodeIPsWith: () => [NODE_IP],
    PodIP: newPodIp,
    PodIPWith: (_: string, hostNetwork: boolean) => (hostNetwork ? NODE_IP : newPodIp()),
    PodIPsWith: (_: string, hostNetwork: boolean) => [hostNetwork ? NODE_IP : newPodIp()],
  };
}

function timestamp(milliseconds: number): string {
  return formatRfc3339({ nanoseconds: fromMilliseconds(milliseconds), offset: 0 });
}

/** The value's JSON, put in quotes unless it has them. */
function quote(value: Value): string {
  const json = toJson(value) ?? show(value);
  return json.startsWith('"') ? json : goQuote(json);
}

/** Given one positive indent, the YAML starts on a new line and is indented by twice that many spaces. */
function yaml(value: Value, ...indents: number[]): string {
  const [levels = 0] = indents.length === 1 ? indents : [];
  const text = toYaml(value);
  return levels > 0 ? replaceAll(`\n${text}`, '\n', `\n${repeat('  ', levels)}`) : text;
}
