// What Jupyter starts as the TypeScript kernel: tslab, with one fault mended.
import { ZmqServer } from "tslab/dist/jupyter.js";
import { startKernel } from "tslab/dist/main.js";

// After 512 messages zeromq defers one and refuses the next until it is sent. tslab does not wait,
// so it loses output or never reports a cell as done. With no timeout, zeromq always sends at once.
const { init } = ZmqServer.prototype;
ZmqServer.prototype.init = async function () {
  await init.call(this);
  Object.assign(this.iopub, { sendTimeout: 0, sendHighWaterMark: 0 });
};

startKernel({ configPath: process.argv[2], enableFindLocal: false });
