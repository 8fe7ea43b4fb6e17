// The figures are those of real devices, as recorded for the nvidia_smi plugin of InfluxData's Telegraf.
// `report` sets them in the elements of `nvidia-smi -q -x`.
const recorded = (uuid, name, minor, mig, total, used, util) => ({
  uuid,
  name,
  minor,
  mig,
  total,
  used,
  util,
});

export const A10G = recorded(
  "GPU-9a9a6c50-2a47-2f51-a902-b82c3b127e94",
  "NVIDIA A10G",
  "0",
  "N/A",
  "23028 MiB",
  "22 MiB",
  "0 %",
);
export const RTX_3080 = recorded(
  "GPU-19d6d965-2acc-f646-00f8-4c76979aabb4",
  "NVIDIA GeForce RTX 3080",
  "0",
  "N/A",
  "10240 MiB",
  "9184 MiB",
  "65 %",
);
export const RTX_3080_ON_WINDOWS = { ...RTX_3080, minor: "N/A", used: "1128 MiB", util: "0 %" };
export const A100_WITH_MIG = recorded(
  "GPU-513536b6-7d19-9063-b049-1e69664bb298",
  "NVIDIA A100-SXM4-80GB",
  "1",
  "Enabled",
  "81920 MiB",
  "50 MiB",
  "N/A",
);

export const report = (driver, ...devices) => `<?xml version="1.0" ?>
<!DOCTYPE nvidia_smi_log SYSTEM "nvsmi_device_v12.dtd">
<nvidia_smi_log>
  <driver_version>${driver}</driver_version>
  <attached_gpus>${devices.length}</attached_gpus>
  ${devices.map(element).join("\n")}
</nvidia_smi_log>`;

const element = ({ uuid, name, minor, mig, total, used, util }, index) => `<gpu id="00000000:0${index}:00.0">
  <product_name>${name}</product_name>
  <mig_mode><current_mig>${mig}</current_mig></mig_mode>
  <uuid>${uuid}</uuid>
  <minor_number>${minor}</minor_number>
  <fb_memory_usage><total>${total}</total><used>${used}</used></fb_memory_usage>
  <utilization><gpu_util>${util}</gpu_util></utilization>
</gpu>`;
