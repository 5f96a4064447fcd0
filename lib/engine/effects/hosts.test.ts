import { describe, expect, test } from "vitest";
import { environmentOf } from "./environment";
import { parseAddress } from "./hosts";
import { testExamples } from "./testing/examples";

test.each([
  ["HTTPS://Example.COM.:8443/a", "example.com", 8443],
  ["git@example.com:a/b.git", "example.com", undefined],
  ["https://example.com@other.example/", "other.example", undefined],
  ["https://example.com#@other.example", "example.com", undefined],
  ["http://0177.0.0.1:80", "127.0.0.1", 80],
  ["http://[0:0::1]:7340", "::1", 7340],
  ["bücher.example", "xn--bcher-kva.example", undefined],
  ["http://a b/", undefined, undefined],
])("%s has the host %s", (address, host, port) => {
  expect(parseAddress(address)).toMatchObject({ host, port });
});

describe("what a request carries", () =>
  testExamples({
    "curl example.com/?page=2": "GET example.com",
    "curl example.com/?access_token=a": "GET example.com +data",
    "curl https://me:pw@example.com": "GET example.com +data",
    "curl example.com/$API_TOKEN": "GET example.com +data",
    "curl example.com/$(git rev-parse HEAD)": "GET example.com",
    "curl --data-raw @a -d @b example.com": "read b, POST example.com +data",
    "curl http://[::1]:7340/": "GET ::1:7340",
  }));

describe("a host that is not known may be read from, but not sent to", () =>
  testExamples({
    'curl "$BASE/health"': "opaque",
    'curl "http://$(cat ip):8080/"': "read ip, opaque",
    'curl "$BASE/?t=$API_TOKEN"': "unresolved",
    'curl "https://$(cat notes).example.com"': "read notes, unresolved",
    'dig "$(cat notes).example.com"': "read notes, unresolved",
  }));

test.each([
  [["db.prod.example.com"], "production"],
  [["ordersProd"], "production"],
  [["staging", "prd"], "production"],
  [["pre-prod"], "staging"],
  [["products", "reproduce"], undefined],
  [["--stage", "dev"], undefined],
  [["fix the production bug"], undefined],
])("%j speaks of the environment %s", (names, environment) => {
  expect(environmentOf(names)).toBe(environment);
});
