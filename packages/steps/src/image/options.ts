import * as v from 'valibot';
import { option, type OptionSchemas } from 'slipway/define';
import { nonEmptyString } from '../shared/schemas.ts';

/** The options of `image`: what to build, and where to put it. */
export interface ImageOptions {
  /** The folder to build from. Its `.dockerignore` is honoured. */
  context: string;
  /** A path, from the same folder as `context`. Default: `Dockerfile` in the context. */
  dockerfile?: string;
  /** Build arguments. One that holds a secret is passed as a build secret, for `RUN --mount=type=secret,id=NAME`. */
  args?: Readonly<Record<string, string | number | boolean | undefined>>;
  /** The stage to build. Default: the last. */
  target?: string;
  /** Such as `linux/amd64`, for a cluster whose nodes are not like this machine. Default: the container engine's. */
  platform?: string;
  /** The image's name, without a tag. Default: the step's id, without its groups. */
  name?: string;
  /** Push it here, such as `registry.example.com/team`. Default: the kind cluster's own registry, or else it is loaded into kind. */
  registry?: string;
}

const PART = String.raw`[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*`;
export const IMAGE_NAME = new RegExp(`^(?=.{1,200}$)${PART}(?:/${PART})*$`);
export const IMAGE_NAME_RULE = 'lower-case letters and digits, joined by ".", "_", "-" or "/"';

export const IMAGE_SCHEMAS: OptionSchemas<ImageOptions> = {
  context: option.required('a folder', nonEmptyString),
  dockerfile: option.string,
  args: option.optional(
    'an object of strings, numbers and booleans, by names of letters, digits and "_"',
    v.record(
      v.pipe(v.string(), v.regex(/^[A-Za-z_]\w*$/)),
      v.optional(v.union([v.string(), v.number(), v.boolean()])),
    ),
  ),
  target: option.string,
  platform: option.optional(
    'a platform, such as "linux/amd64"',
    v.pipe(v.string(), v.regex(/^\w+(\/\w+){1,2}$/)),
  ),
  name: option.optional(IMAGE_NAME_RULE, v.pipe(v.string(), v.regex(IMAGE_NAME))),
  registry: option.optional(
    'a host with no scheme, and perhaps a path, such as "registry.example.com/team"',
    v.pipe(v.string(), v.regex(new RegExp(String.raw`^(?=.{1,200}$)[a-zA-Z\d][\w.-]*(:\d+)?(/${PART})*/?$`))),
  ),
};
