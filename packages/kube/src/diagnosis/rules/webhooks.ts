import { listSome } from '#core';
import { describeObject, type KubeObject, type ObjectRef } from '../../objects/object.ts';
import { readiness } from '../../readiness/readiness.ts';
import { quote, type Case, type Finding } from '../case/case.ts';
import { CAUSES } from '../case/causes.ts';
import { webhookServiceIn } from '../case/relations.ts';
import type { Inquiry } from '../case/rule.ts';
import { nearestService } from '../wiring/hosts.ts';
import { behindCall } from './services.ts';

interface CallFault {
  readonly why: string;
  readonly hint: string;
  readonly missing?: ObjectRef;
}

/** How a call to a webhook fails, what that means, and what to do. */
const CALL_FAULTS: readonly (readonly [RegExp, string, string?])[] = [
  [
    /x509: certificate signed by unknown authority/,
    'the caBundle of its configuration is not the authority that signed its certificate ($&)',
    "Put the certificate's authority in caBundle. If something is to inject it, check that this runs.",
  ],
  [
    /x509: certificate is (valid for .*?, not [\w.-]+|not valid for any names)/,
    'its certificate is $1',
    "Issue the certificate for the Service's name, as NAME.NAMESPACE.svc.",
  ],
  [/x509.*/, '$&', 'Issue its certificate anew.'],
  [
    /HTTP response to HTTPS client|does not look like a TLS handshake/,
    'its port speaks plain HTTP, and the API server needs TLS',
    "Serve TLS there, or point the Service's targetPort at the port that does.",
  ],
  [
    /could not find the requested resource/,
    'its server has no such path',
    'Correct the path in its configuration.',
  ],
  [/no endpoints|connection refused|deadline exceeded|network is unreachable|no route to host/, '$&'],
];

export const WEBHOOK_KINDS = ['ValidatingWebhookConfiguration', 'MutatingWebhookConfiguration'] as const;

/** The object to change or delete, as a sentence to add. The server's refusal names only the webhook in it. */
export function configurationIn(refusal: string, known: Case): string {
  const name = /webhook "([^"]*)"/.exec(refusal)?.[1];
  const holders = WEBHOOK_KINDS.flatMap((kind) => known.allOf(kind) ?? []).flatMap(
    ({ kind, metadata, webhooks = [] }) =>
      webhooks
        .filter((one) => one.name === name)
        .map(({ clientConfig }) => ({ label: `${kind} "${metadata.name}"`, service: clientConfig.service })),
  );
  // Two installs of one product have webhooks of one name.
  const ref = webhookServiceIn(refusal);
  const called = holders.filter(
    ({ service }) => !ref || (service?.name === ref.name && service.namespace === ref.namespace),
  );
  return called.length > 0
    ? `. The webhook is in the ${listSome(
        called.map(({ label }) => label),
        2,
        ' and the ',
      )}`
    : '';
}

/** What is wrong behind the webhook that a refusal names. */
export function behindWebhook(refusal: string | undefined, inquiry: Inquiry): Finding[] {
  const ref = webhookServiceIn(refusal ?? '');
  const service = ref && inquiry.find(ref);
  const port = Number(/\.svc:(\d+)/.exec(refusal ?? '')?.[1] ?? 443);
  return service ? behindCall(service, port, inquiry) : [];
}

/** Why the call to a webhook that a refusal names has failed. `subject` is the workload whose pods it was about. */
export function callFaultOf(refusal: string, known: Case, subject?: KubeObject): CallFault {
  const fault = explainCall(refusal, known, subject);
  return { ...fault, why: fault.why + configurationIn(refusal, known) };
}

function explainCall(refusal: string, known: Case, subject: KubeObject | undefined): CallFault {
  const ref = webhookServiceIn(refusal);
  if (ref && known.isMissing(ref)) {
    const near = nearestService(ref, undefined, ref.namespace, known);
    return {
      why: `its Service "${ref.name}" does not exist in the namespace "${ref.namespace}"${near ? `. There is ${describeObject(near)}` : ''}`,
      hint: 'Install what serves it, or correct the Service in its configuration. Delete the configuration if it is a leftover.',
      missing: ref,
    };
  }
  const service = ref && known.find(ref);
  const servers = service ? known.partsOf(service) : [];
  const isServed = service && known.podsOf(service).some((pod) => readiness(pod).state === 'ready');
  if (subject && !isServed && servers.some(({ metadata }) => metadata.uid === subject.metadata.uid))
    return {
      why: 'it is served by these very pods, so it blocks its own start',
      hint: "Exempt the webhook's own pods with an objectSelector or a namespaceSelector.",
    };
  const [pattern, meaning, hint = CAUSES['webhook-unavailable']] =
    CALL_FAULTS.find(([words]) => words.test(refusal)) ?? [];
  const said = quote(
    pattern && meaning ? pattern.exec(refusal)?.[0].replace(pattern, meaning) : 'the call fails',
    200,
  );
  return {
    why: servers[0] && !isServed ? `${said}, since ${describeObject(servers[0])} has no ready pod` : said,
    hint,
  };
}
