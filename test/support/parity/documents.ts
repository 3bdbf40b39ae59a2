import { CORE_SCHEMA, load } from 'js-yaml';
import type { KubeObject } from 'slipway/kube';

export interface Document {
  readonly text: string;
  /** A document may have only comments. */
  readonly object: KubeObject | undefined;
}

export function documentsOf(manifest: string): Document[] {
  return manifest.split(/^---\s*?$\n?/m).map((text) => {
    // As Helm does, let the last of two equal keys win.
    const parsed = load(text, { json: true, schema: CORE_SCHEMA }) as KubeObject | null | undefined;
    return { text, object: parsed?.kind ? parsed : undefined };
  });
}

export function objectsOf(manifest: string): KubeObject[] {
  return documentsOf(manifest).flatMap(({ object }) =>
    object?.kind.endsWith('List') && Array.isArray(object.items) ? object.items : (object ?? []),
  );
}

export const idOf = ({ kind, metadata }: KubeObject) => `${kind}/${metadata?.name}`;

export const isHook = ({ metadata }: KubeObject) => Boolean(metadata?.annotations?.['helm.sh/hook']);

export const isOfRelease = (object: KubeObject | undefined) =>
  Boolean(object?.metadata.annotations?.['meta.helm.sh/release-name']);
