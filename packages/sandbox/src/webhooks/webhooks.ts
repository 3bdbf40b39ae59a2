import { createServer, type Server } from 'node:https';
import * as v from 'valibot';
import { functionOption, namespaceOption, optional, required, SlipwayError } from '#core';
import type { ObjectOf, ResourceSpec } from '#kube';
import { assertOptions, labelsOption } from '../shared/assert-options.ts';
import { keepPlaying } from '../shared/keep-playing.ts';
import { KIND_RULE, kindSchema, type Stage } from '../shared/stage.ts';
import { answerReview, type AdmissionHandlers } from './admission.ts';
import { register } from './register.ts';
import { CONFIGURATIONS, registrationsAt, type Registration } from './registrations.ts';
import { Trust } from './trust.ts';

/** Which objects a simulated admission webhook sees, and how it denies or changes them. */
export interface WebhookOptions<Kind extends ResourceSpec = string> extends AdmissionHandlers<
  ObjectOf<Kind>
> {
  /** Registers the webhook, for objects of this kind that are created or updated. Without it, the plan does. */
  on?: Kind;
  /** With `on`: only objects in this namespace. */
  namespace?: string;
  /** With `on`: only objects that have these labels. */
  labels?: Readonly<Record<string, string>>;
}

/** An admission webhook that a test plays. It starts out up. */
export interface Webhook {
  /** It refuses connections, as one that is not up yet does. */
  stop(this: void): void;
  /** It answers again. */
  start(this: void): void;
}

const NAME = required(
  'a domain of three parts or more, such as "policy.example.com"',
  v.pipe(v.string(), v.regex(/^[a-z\d-]+(\.[a-z\d-]+){2,}$/)),
);
const SCHEMAS = {
  on: optional(KIND_RULE, kindSchema),
  namespace: namespaceOption,
  labels: labelsOption,
  mutate: functionOption,
  deny: functionOption,
};

/** Stands in for every admission webhook of a sandbox. One that no test plays admits everything. */
export class Webhooks {
  readonly #stage: Stage;
  readonly #trust: Trust;
  readonly #played = new Map<string, AdmissionHandlers & { isUp: boolean }>();

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#trust = new Trust(stage.kube);
    for (const kind of CONFIGURATIONS) void keepPlaying(() => this.#trust.inject(kind), stage.alive);
  }

  async play<Kind extends ResourceSpec>(name: string, options: WebhookOptions<Kind>): Promise<Webhook> {
    assertOptions('webhook()', { name }, { name: NAME });
    assertOptions('webhook()', options, SCHEMAS);
    const { on, namespace, labels, mutate, deny } = options;
    if (on === undefined && (namespace ?? labels)) {
      const problem = '"namespace" and "labels" go with "on". A webhook of the plan has its own selectors.';
      throw new SlipwayError('INVALID_OPTION', `webhook(): ${problem}`);
    }

    const spec: ResourceSpec | undefined = on;
    const kind = typeof spec === 'string' ? await this.#stage.kube.discover(spec) : spec;
    const played = { ...({ mutate, deny } as AdmissionHandlers), isUp: true };
    if (kind) await register(name, { kind, namespace, labels }, this.#trust, this.#stage);
    this.#played.set(name, played);
    return { stop: () => void (played.isUp = false), start: () => void (played.isUp = true) };
  }

  /** The server for one connection of the API server, unless nothing is up at that address. */
  async serverAt(host: string, port: number): Promise<Server | undefined> {
    const registrations = await registrationsAt(host, port, this.#stage.kube);
    const [first] = registrations;
    if (!first || registrations.some(({ name }) => this.#played.get(name)?.isUp === false)) return undefined;

    return createServer(await this.#trust.identityFor(first), (request, response) => {
      const called = registrations.filter(({ path }) => path === request.url?.split('?')[0]);
      // Such as a conversion webhook behind the same Service.
      if (called.length === 0) return void response.writeHead(404, { connection: 'close' }).end();
      answerReview(request, response, this.#handlersOf(called), this.#stage.onError).catch(() =>
        response.destroy(),
      );
    });
  }

  /** A call does not say which webhook it is for, and only a mutating one may answer with a patch. */
  #handlersOf(called: readonly Registration[]): AdmissionHandlers {
    const { mutate, deny } = called.map(({ name }) => this.#played.get(name)).find(Boolean) ?? {};
    const mayMutate = called.every(({ configuration }) => configuration.kind.startsWith('Mutating'));
    return mayMutate ? { mutate, deny } : { deny };
  }
}
