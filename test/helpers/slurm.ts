// A real Slurm of one node, with its own key, configuration and folders. Its daemons and jobs live
// in namespaces of their own: they have no network, and they all die with this process.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { scratch } from "./environment.js";

const CLIENTS = ["sbatch", "squeue", "scancel", "scontrol", "sinfo"];
const PROGRAMS = [...CLIENTS, "slurmctld", "slurmd", "munged", "unshare", "nsenter", "ip"];
const NAMESPACES = ["--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
// Without an address beside the loopback's, Slurm cannot resolve even 127.0.0.1.
const NETWORK = `ip link set lo up && ip link add v0 type veth peer name v1 &&
  ip address add 192.0.2.1/24 dev v0 && ip link set v0 up && ip link set v1 up`;

const pathOf = (program) =>
  spawnSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).stdout?.trim();

/** Why no Slurm can start here, if none can. */
export function slurmObstacle() {
  const absent = PROGRAMS.filter((program) => !pathOf(program));
  if (process.getuid?.() !== 0) return "Slurm's daemons need root";
  if (absent.length > 0) {
    return `${absent.join(", ")} not found: install slurmctld, slurmd, slurm-client, munge and iproute2`;
  }
  const { status, stderr } = spawnSync("unshare", [...NAMESPACES, "sh", "-c", NETWORK]);
  return status !== 0 && `Slurm cannot have a network of its own: ${String(stderr).trim()}`;
}

const configuration = (folder, host) => `ClusterName=test
SlurmctldHost=${host}(127.0.0.1)
AuthInfo=socket=${folder}/munge.socket
SlurmUser=root
StateSaveLocation=${folder}/state
SlurmdSpoolDir=${folder}/spool
SlurmctldPidFile=${folder}/slurmctld.pid
SlurmdPidFile=${folder}/slurmd.pid
TaskPlugin=task/none
ProctrackType=proctrack/linuxproc
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=${host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=closed Nodes=ALL Default=YES State=INACTIVE
PartitionName=cpu Nodes=ALL State=UP
`;

export async function until(what, isReached, seconds = 300) {
  const deadline = Date.now() + 1000 * seconds;
  while (!isReached()) {
    if (Date.now() > deadline) throw new Error(`waited in vain for ${what}`);
    await setTimeout(100);
  }
}

/** Puts its clients first on this process's path. Only the partition `cpu` takes jobs. */
export async function startSlurm() {
  const folder = scratch();
  for (const name of ["bin", "state", "spool"]) mkdirSync(join(folder, name));
  writeFileSync(join(folder, "munge.key"), randomBytes(128), { mode: 0o600 });
  writeFileSync(join(folder, "slurm.conf"), configuration(folder, hostname().split(".")[0]));
  for (const name of Object.keys(process.env)) {
    if (/^(SLURM|SBATCH|SCANCEL|SQUEUE)_/.test(name)) Reflect.deleteProperty(process.env, name);
  }
  process.env.SLURM_CONF = join(folder, "slurm.conf");
  // The shell is the first process of its namespace, and the end of its input ends them all.
  const script = `${NETWORK} || exit
    munged -F -f --socket="$PWD/munge.socket" --key-file="$PWD/munge.key" \\
      --pid-file="$PWD/munge.pid" --seed-file="$PWD/munge.seed" &
    for try in $(seq 100); do [ -S munge.socket ] || sleep 0.1; done
    slurmctld -D & slurmd -D &
    echo started; read _`;
  const daemons = spawn("unshare", [...NAMESPACES, "sh", "-c", script], { cwd: folder });
  const exited = once(daemons, "exit");
  let log = "";
  for (const stream of [daemons.stdout, daemons.stderr]) stream.on("data", (it) => (log += it));
  for (const client of CLIENTS) {
    const line = `exec nsenter --target ${daemons.pid} --net ${pathOf(client)} "$@"`;
    writeFileSync(join(folder, "bin", client), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  }
  process.env.PATH = join(folder, "bin") + delimiter + process.env.PATH;

  const slurm = {
    call: (client, ...words) => execFileSync(client, words, { encoding: "utf8" }).trim(),
    drained: () => until("an empty queue", () => slurm.call("squeue", "--noheader") === ""),
    async stop() {
      daemons.stdin.end();
      await exited;
    },
  };
  const isIdle = () => /idle$/m.test(String(spawnSync("sinfo", ["-h", "-o%T"]).stdout));
  await until("an idle node", () => /^started$/m.test(log) && isIdle(), 60).catch(async (error) => {
    await slurm.stop();
    throw new Error(`${error.message}:\n${log}`);
  });
  return slurm;
}
