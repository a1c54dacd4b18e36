// Opens the page's socket at once, and keeps its events until shared/connection.js takes it over.
// After Back or Forward, the page's own script decides whether to connect.
if (Object(performance.getEntriesByType("navigation")[0]).type !== "back_forward") {
  const url = location.origin.replace(/^http/, "ws") + document.currentScript?.dataset.socket;
  const socket = new WebSocket(url);
  // A page whose script never arrives must not hold a seat.
  const timer = setTimeout(() => {
    window.earlySocket = undefined;
    socket.close();
  }, 10_000);
  window.earlySocket = { url, socket, timer, events: [] };
  const { events } = window.earlySocket;
  socket.onmessage = (event) => events.push([event, performance.now()]);
  socket.onclose = (event) => events.push([event, performance.now()]);
}
