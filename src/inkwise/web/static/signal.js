/** An event: call it to fire it, and give `on` a listener. */
export function signal() {
  const listeners = [];
  const fire = (...values) => listeners.forEach((listener) => listener(...values));
  fire.on = (listener) => listeners.push(listener);
  return fire;
}
