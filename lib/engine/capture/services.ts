import type { Environment } from "../effects/effect";
import { environmentsIn } from "./names";
import { KNOWN_SERVICES } from "./vocabulary/things";

const CONTROLS_SERVICE =
  /^(?:(?:run )?(?:sudo )?systemctl (?:--user )?)?(?:restart|reload|bounce|stop|start|shut down|take down|enable|disable) (?!\w+ing\b|by |with |from )/;
const NOT_A_SERVICE =
  /\b(?:containers?|compose|config|dev server|from \w+ing|refactor\w*|rewrite|migration|tests?|service workers?)\b/;
const UNIT = /^([\w@-]{1,60})\.(?:service|(timer|socket))$/;
const BEFORE_KIND =
  /(?:^| )(?!(?:the|a|any|this|that|our|my|production|prod|staging|restart|stop|start|enable|disable|user|system|systemd) )([\w-]{1,60}) (?:systemd )?(?:service|daemon)\b/;
/** "Restart celery-worker" can mean little else, unlike "stop auto-scrolling". */
const BARE_NAME = /^(?:restart|bounce) (?:the )?(\w{1,30}(?:-\w{1,30}){1,4})$/;
/** Features are enabled and disabled far more often than services, so these must end in a service. */
const SWITCHES_SERVICE = /\.(?:service|timer|socket)\b|\b(?:systemd|systemctl)\b|\b(?:at|on) boot\b/;

/** The services that a lower-case phrase names, with the other names that they go by. */
export function servicesIn(phrase: string): string[] {
  const names = phrase.split(" ").flatMap((word) => {
    const [, unit, kind] = UNIT.exec(word) ?? [];
    if (unit !== undefined) return kind === undefined ? unit : word;
    return Object.hasOwn(KNOWN_SERVICES, word) ? word : [];
  });
  const named = (BEFORE_KIND.exec(phrase) ?? BARE_NAME.exec(phrase))?.[1];
  if (named !== undefined) names.push(named);
  return [
    ...new Set(
      names.flatMap((name) => [
        name,
        ...(Object.hasOwn(KNOWN_SERVICES, name) ? (KNOWN_SERVICES[name] ?? []) : []),
      ]),
    ),
  ];
}

/**
 * The services that a phrase starts or stops: empty if it does not say which, and nothing if it controls none.
 * `earlier` is what the clauses before it named.
 */
export function controlledServices(
  phrase: string,
  earlier: { services: string[]; environments: Environment[] },
): string[] | undefined {
  if (!CONTROLS_SERVICE.test(phrase) || NOT_A_SERVICE.test(phrase)) return undefined;
  if (/^(?:en|dis)able /.test(phrase) && !SWITCHES_SERVICE.test(phrase)) return undefined;
  const object = phrase.replace(/ (?:to|for|with|using|via) .*/, "");
  const named = servicesIn(object);
  const refersBack = /^\S+ (?:it|them|the service)\b/.test(object);
  const targets = named.length === 0 && refersBack ? earlier.services : named;
  const isDeployed = [...environmentsIn(object), ...earlier.environments].some(
    (name) => name !== "development",
  );
  const saysService =
    /\b(?:services?|daemons?)\b/.test(object) ||
    /\b(?:systemctl|systemd|pm2|supervisor(?:ctl|d)?|launchctl)\b/.test(phrase);
  return targets.length > 0 || isDeployed || saysService ? targets : undefined;
}
