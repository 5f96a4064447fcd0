import type { GatewayPolicy } from "./policy";

type Settings = GatewayPolicy["circuit_breaker"];

/** Spares an upstream that keeps failing. While it is open, one request a period goes through to try it. */
export class CircuitBreaker {
  private failures = 0;
  private lastTried = 0;

  /** 0 lets the request through. */
  secondsClosedOff({ failures, open_seconds }: Settings, now: number): number {
    if (failures === 0 || this.failures < failures) return 0;
    const left = this.lastTried + open_seconds * 1000 - now;
    return Math.max(0, Math.ceil(left / 1000));
  }

  /** Only a request that is really sent uses up the period's trial. */
  tried(now: number): void {
    this.lastTried = now;
  }

  succeeded(): void {
    this.failures = 0;
  }

  failed(now: number): void {
    this.failures++;
    this.lastTried = now;
  }
}
