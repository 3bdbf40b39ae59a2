import * as v from 'valibot';
import { defineStep, option, SlipwayError } from 'slipway/define';
import { dataOf, type KubeObject, type Source } from 'slipway/kube';
import { standingFor } from '../shared/restart-on.ts';
import { isPlainObject, nonEmptyString, oneOrMany, plainObject } from '../shared/schemas.ts';
import { readContent } from './content.ts';
import { listEntry, splitEntry } from './files.ts';

/** The options of `configMap`. It needs `files` or `data`. */
export interface ConfigMapOptions {
  /** As `--from-file` takes them: a file, `key=file`, or a folder for the files in it. */
  files?: string | readonly string[];
  /** Values by key, as `--from-literal` gives them. */
  data?: Readonly<Record<string, string>>;
  /** Default: the step's id, without its groups. */
  name?: string;
  labels?: Readonly<Record<string, string>>;
  annotations?: Readonly<Record<string, string>>;
  /** Own a ConfigMap that is there already. */
  adopt?: boolean;
  /** Set keys that a controller or another install has. */
  force?: boolean;
}

/** What `configMap` yields. */
export interface ConfigMapResult {
  readonly name: string;
  readonly namespace: string;
  /** Those of the ConfigMap, text and binary, in alphabetical order. */
  readonly keys: readonly string[];
}

const strings = option.optional('an object of strings', v.record(v.string(), v.string()));

/** Keeps files and values in a ConfigMap, as `kubectl create configmap --from-file` does. */
export const configMap = defineStep<ConfigMapOptions, ConfigMapResult>({
  kind: 'configMap',
  options: {
    files: option.optional('a path or "key=path", or a list of them', oneOrMany(nonEmptyString)),
    data: option.optional('an object of strings by key', plainObject),
    name: option.string,
    labels: strings,
    annotations: strings,
    adopt: option.boolean,
    force: option.boolean,
  },
  publicResult: true,
  types: false,

  async validate({ files = [], data = {} }, { given, cwd }) {
    if (!given.has('files') && !given.has('data'))
      throw new SlipwayError('INVALID_OPTION', 'it needs the option "files" or "data".');
    await readContent([files].flat(), data, cwd);
  },

  // File by file, so that a bundle gets nothing else that a folder holds.
  async sources({ files = [] }, { cwd }) {
    const pathsOf = (entry: string) =>
      listEntry(entry, cwd).then(
        (listed) => listed.map(({ path }) => path),
        // It may be a placeholder, or belong to a step that is turned off.
        () => [splitEntry(entry).path],
      );
    const paths = await Promise.all([files].flat().map(pathsOf));
    return paths.flat().map((path): Source => ({ type: 'file', path }));
  },

  async desire({ files = [], data: given, name, labels, annotations, adopt, force }, context) {
    // In a preview, a placeholder may stand for all of `data`.
    const known = isPlainObject(given) ? given : {};
    const { data, binaryData } = await readContent([files].flat(), known, context.cwd);
    const object = {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: {
        name: name ?? context.name,
        ...(labels && { labels }),
        ...(annotations && { annotations }),
      },
      ...(Object.keys(data).length > 0 && { data }),
      ...(typeof given === 'string' && { data: given }),
      ...(Object.keys(binaryData).length > 0 && { binaryData }),
    };
    return { objects: [object], adopt, force };
  },

  result({ objects }) {
    const live = objects.at(-1)?.live as KubeObject;
    const { name, namespace = '' } = live.metadata;
    return standingFor([live], { name, namespace, keys: Object.keys(dataOf(live)).toSorted() });
  },
});
