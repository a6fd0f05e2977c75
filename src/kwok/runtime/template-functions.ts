// KWOK's own template functions, in the world of a simulation.
import type { Family } from '../../languages/template/evaluate/call.ts';
import { show } from '../../languages/template/evaluate/format.ts';
import { toJson } from '../../languages/template/evaluate/json.ts';
import { goQuote, repeat, replaceAll } from '../../languages/template/evaluate/text.ts';
import { Time } from '../../languages/template/evaluate/time.ts';
import { fromJson, type Value } from '../../languages/template/evaluate/value.ts';
import { toYaml } from '../../languages/template/evaluate/yaml.ts';
import type { RunContext } from './context.ts';

const NODE_IP = '10.0.0.1';
const POD_IP = '10.0.0.2';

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

export function kwokFunctions({ now, startTime, kwokVersion }: RunContext): Family {
  return {
    Now: () => Time.ofMilliseconds(now).toRfc3339(),
    StartTime: () => Time.ofMilliseconds(startTime).toRfc3339(),
    Version: () => `${kwokVersion}.0`,
    Quote: quote,
    YAML: yaml,
    NodeConditions: () => fromJson(NODE_CONDITIONS),
    NodeName: () => 'kwok-controller',
    NodePort: () => 10247,
    NodeIP: () => NODE_IP,
    NodeIPWith: () => NODE_IP,
    NodeIPsWith: () => [NODE_IP],
    PodIP: () => POD_IP,
    PodIPWith: (_: string, hostNetwork: boolean) => (hostNetwork ? NODE_IP : POD_IP),
    PodIPsWith: (_: string, hostNetwork: boolean) => [hostNetwork ? NODE_IP : POD_IP],
  };
}

/** The value's JSON, put in quotes unless it has them. */
function quote(value: Value): string {
  const json = toJson(value) ?? show(value);
  return json.startsWith('"') ? json : goQuote(json);
}

/** One positive number starts a new line, and indents by twice as many spaces. */
function yaml(value: Value, ...indents: number[]): string {
  const [levels = 0] = indents.length === 1 ? indents : [];
  const text = toYaml(value);
  return levels > 0 ? replaceAll(`\n${text}`, '\n', `\n${repeat('  ', levels)}`) : text;
}
