// Loaded before a peer that has no setting to keep it on loopback. It prints the address at which the peer listens.
import { Server, Socket } from "node:net";

const LOOPBACK = "127.0.0.1";

const { listen } = Server.prototype;
Server.prototype.listen = function () {
  return listen.call(this, 0, LOOPBACK, () => console.log(`http://${LOOPBACK}:${this.address().port}`));
};

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  // Node's own clients pass their arguments as one array.
  const [options] = args.flat();
  if (options?.host !== LOOPBACK) throw new Error(`The peer may connect only to ${LOOPBACK}.`);
  return connect.apply(this, args);
};
