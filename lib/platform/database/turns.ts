/** Lets the users of one connection have it one after another. */
export class Turns {
  private last: Promise<void> = Promise.resolve();

  /** Resolves, with the way to end the turn, once all earlier turns have ended. */
  next(): Promise<() => void> {
    return new Promise((start) => {
      this.last = this.last.then(() => new Promise((end) => start(end)));
    });
  }

  async take<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const endTurn = await this.next();
    try {
      return await work();
    } finally {
      endTurn();
    }
  }
}
