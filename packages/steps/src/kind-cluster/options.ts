import * as v from 'valibot';
import { option, type OptionSchemas } from 'slipway/define';
import { isPlainObject, nonEmptyString, plainObject, wholeNumber } from '../shared/schemas.ts';

/** A port of this machine that leads to a port of a kind cluster's node. */
export interface KindPort {
  readonly host: number;
  /** The port on the node, such as a Service's `nodePort`. */
  readonly container: number;
  /** Default: 127.0.0.1, so that the port is not open to the network. */
  readonly address?: string;
  readonly protocol?: 'TCP' | 'UDP' | 'SCTP';
}

/** A path on this machine, `host`, that a kind cluster has at the path `container`. */
export interface KindMount {
  readonly host: string;
  readonly container: string;
  readonly readOnly?: boolean;
}

/** The local registry of a kind cluster. */
export interface KindRegistry {
  /** Its port on 127.0.0.1. Default: the first free one from 5001. */
  readonly port?: number;
  /** It must serve on port 5000, and store in `/var/lib/registry`. Default: `registry:2`. */
  readonly image?: string;
}

/** The options of `kindCluster`. */
export interface KindClusterOptions {
  /** Default: the step's id, without its groups. */
  name?: string;
  /** The node image. Default: `KIND_NODE_IMAGE`, then kind's own. */
  image?: string;
  /** How many nodes beside the control plane. */
  workers?: number;
  /** Ports of the control-plane node to publish. A number is the same port on both sides. */
  ports?: readonly (number | KindPort)[];
  /** Folders of this machine to mount on every node. */
  mounts?: readonly KindMount[];
  /** Images to load from the container engine into the nodes. */
  images?: readonly string[];
  /** Starts a registry that the nodes pull from, and that `image` pushes to. */
  registry?: boolean | KindRegistry;
  /** kind's own configuration, or the path of a file that holds it. */
  config?: object | string;
}

export const CLUSTER_NAME = /^[a-z\d][a-z\d.-]{0,48}$/;
export const CLUSTER_NAME_RULE = 'up to 49 lower-case letters, digits, "." and "-"';

const portNumber = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(65_535));
const portPair = v.strictObject({
  host: portNumber,
  container: portNumber,
  address: v.optional(v.pipe(v.string(), v.ip())),
  protocol: v.optional(v.picklist(['TCP', 'UDP', 'SCTP'])),
});
const mount = v.strictObject({
  host: nonEmptyString,
  container: nonEmptyString,
  readOnly: v.optional(v.boolean()),
});
const imageName = v.pipe(v.string(), v.regex(/^\w/));
const registry = v.strictObject({ port: v.optional(portNumber), image: v.optional(imageName) });

export const KIND_CLUSTER_SCHEMAS: OptionSchemas<KindClusterOptions> = {
  name: option.optional(CLUSTER_NAME_RULE, v.pipe(v.string(), v.regex(CLUSTER_NAME))),
  image: option.string,
  workers: option.optional('a whole number', wholeNumber(0)),
  ports: option.optional(
    'a list of port numbers or of { host, container }',
    v.array(v.lazy((value) => (typeof value === 'object' ? portPair : portNumber))),
  ),
  mounts: option.optional('a list of { host, container, readOnly }', v.array(mount)),
  images: option.optional('a list of image names', v.array(imageName)),
  registry: option.optional(
    'true, false or { port, image }',
    v.lazy((value) => (isPlainObject(value) ? registry : v.boolean())),
  ),
  config: option.optional(
    "kind's configuration, or the path of a file",
    v.union([nonEmptyString, plainObject]),
  ),
};
