import * as v from 'valibot';
import { defineStep, option, type StepContext } from 'slipway/define';
import { isNotYet, type ResourceSpec, type Tunnel } from 'slipway/kube';
import { nonEmptyString, wholeNumber } from '../shared/schemas.ts';

/** The options of `portForward`. */
export interface PortForwardOptions {
  /** A Service, a workload or a pod, such as `'service/web'`. */
  resource: ResourceSpec;
  /** A number or a name. It may be left out where there is only one. */
  port?: number | string;
  /** The port on 127.0.0.1. Default: any free one. */
  localPort?: number;
}

const portNumber = v.pipe(wholeNumber(1), v.maxValue(65_535));
const namedResource = v.union([
  v.pipe(v.string(), v.regex(/^[\w.-]+\/[^/\s]+$/)),
  v.looseObject({ apiVersion: nonEmptyString, kind: nonEmptyString, name: nonEmptyString }),
]);

/** A port on 127.0.0.1 that leads to a ready pod, through the API server, until the run ends. */
export const portForward = defineStep<PortForwardOptions, Tunnel>({
  kind: 'portForward',
  options: {
    resource: option.required('"kind/name", such as "service/web"', namedResource),
    port: option.optional("a port's number or name", v.union([portNumber, nonEmptyString])),
    localPort: option.optional('a number from 1 to 65535', portNumber),
  },
  cluster: 'required',
  passive: true,
  publicResult: true,
  windDown: '40s',
  tunnel: (tunnel) => tunnel,

  rights({ resource }) {
    const namespace = typeof resource === 'string' ? undefined : resource.namespace;
    return [
      { resource, verbs: ['get'] },
      { resource: 'pods', namespace, verbs: ['get', 'list', 'watch'] },
      { resource: 'pods', subresource: 'portforward', namespace, verbs: ['get', 'create'] },
    ];
  },

  async apply(options, context) {
    if (context.sandbox) context.log('no container runs on a sandbox, so a stand-in answers');
    const tunnel = await context.untilAccepted(() => open(options, context));
    context.progress(tunnel.url);
    return tunnel;
  },

  async read(options, context) {
    try {
      return { output: await open(options, context) };
    } catch (error) {
      if (!isNotYet(error)) throw error;
      context.progress(error.message);
      return 'absent';
    }
  },
});

function open(
  { resource, port, localPort }: PortForwardOptions,
  { lasting, kube, namespace }: StepContext,
): Promise<Tunnel> {
  return lasting(JSON.stringify([resource, port, localPort]), ({ signal, warn }) =>
    kube.quietly().withSignal(signal).portForward(resource, { namespace, port, localPort, onFault: warn }),
  );
}
