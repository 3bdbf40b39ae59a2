import { MASK } from '#core';

const REPEATED_VARIABLE =
  /(?:\.\w+)*\.(?:containers|initContainers)\[name="([^"]*)"\]\.env: duplicate entries for key \[name="([^"]*)"\]/g;
const OVER_QUOTA =
  /(\S+ "[^"]*") is forbidden: exceeded quota: ([^,]*), requested: (\S*), used: (\S*), limited: (\S*)/g;
const UNMEASURED = /(\S+ "[^"]*") is forbidden: failed quota: ([^:]*): must specify (.*)/g;

/** Rewords the refusals that the server gives in Go's types, or with no remedy. */
export function inPlainWords(message: string): string {
  return withoutQuotedObject(message)
    .replaceAll(/failed to create typed patch object \([^)]*\): (errors:\s*)?/g, '')
    .replaceAll(
      /expected string, got &value\.valueUnstructured\{Value:([^{}]*)\}/g,
      'expected a string, but got $1. Put it in quotes',
    )
    .replaceAll(/&value\.valueUnstructured\{Value:(.*)\}/g, '$1')
    .replaceAll(
      REPEATED_VARIABLE,
      'container "$1" has the variable "$2" twice. Remove one of them from its "env"',
    )
    .replaceAll(
      OVER_QUOTA,
      (_, object: string, quota: string, wanted: string, used: string, limits: string) => {
        const needs = describeNeeds(wanted, used, limits);
        return `the ResourceQuota "${quota}" has no room for ${object}, which needs ${needs}. Raise the quota, or ask for less`;
      },
    )
    .replaceAll(
      UNMEASURED,
      'the ResourceQuota "$2" refuses $1, which must specify $3. Set that in "resources", or give the namespace a LimitRange',
    );
}

/** A refused patch is quoted with its whole object, which may be a Secret whose values we have never seen. */
function withoutQuotedObject(message: string): string {
  return message.replaceAll(/Invalid value: "(?:\{\\"|map\[)(?:[^"\\]|\\.)*"/g, `Invalid value: ${MASK}`);
}

/** Each list is as `limits.cpu=2,pods=1`. */
function describeNeeds(wanted: string, used: string, limits: string): string {
  const amountIn = (list: string, resource: string) =>
    list
      .split(',')
      .find((one) => one.startsWith(resource))
      ?.slice(resource.length) ?? '0';
  const describe = (need: string) => {
    const resource = need.slice(0, need.indexOf('=') + 1);
    return `${need} (${amountIn(used, resource)} of ${amountIn(limits, resource)} used)`;
  };
  return wanted.split(',').map(describe).join(' and ');
}
