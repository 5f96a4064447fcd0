import type { Call } from "../shell/call";
import { can, nothing, when, whenOperand, type Behaviour, type Program } from "./program";

const configures: Behaviour = (call) => call.can("system.configure", call.name);
const disables: Behaviour = (call) => call.can("security.disable", call.name);
const configuresIfGivenOperands: Behaviour = (call) =>
  call.operands.length > 0 ? configures(call) : undefined;

function destroysDisk(call: Call): void {
  const device = call.operands.find((word) => word.startsWith("/dev/") || /^disk\d/.test(word));
  const image =
    call.name === "mkfs" && device === undefined
      ? call.operands.find((word) => /\.(?:img|raw)$/.test(word))
      : undefined;
  if (image === undefined) call.can("disk.destroy", device);
  else call.write(image);
}

export const SYSTEM: Program[] = [
  {
    names: "mkfs mke2fs mkswap newfs blkdiscard lvremove vgremove pvremove lvreduce",
    does: destroysDisk,
    examples: { "mkfs.ext4 -F /dev/sdb1": "disk.destroy:/dev/sdb1", "mkfs.ext4 disk.img": "write disk.img" },
  },
  {
    names: "wipefs",
    does: when("-a --all -o", destroysDisk),
    examples: { "wipefs -a /dev/sdb": "disk.destroy:/dev/sdb" },
  },
  {
    names: "fdisk sfdisk gdisk sgdisk parted",
    does: when("-l --list -p --print", nothing, whenOperand("print", nothing, destroysDisk)),
    examples: { "fdisk -l": "", "parted /dev/sda mklabel gpt": "disk.destroy:/dev/sda" },
  },
  {
    names: "diskutil zfs zpool cryptsetup btrfs tmutil",
    does: whenOperand(
      "eraseDisk eraseVolume partitionDisk zeroDisk secureErase deleteVolume deleteContainer destroy rollback luksFormat erase delete deletelocalsnapshots",
      destroysDisk,
      whenOperand("list info status get show", nothing, configures),
    ),
    examples: { "diskutil eraseDisk APFS X disk2": "disk.destroy:disk2", "zfs list": "" },
  },
  {
    names: `shutdown reboot poweroff halt useradd userdel usermod adduser deluser groupadd groupdel passwd chpasswd chsh
      visudo swapoff modprobe rmmod insmod update-alternatives update-grub grub-install at`,
    does: configures,
    examples: { "shutdown -h now": "system.configure:shutdown" },
  },
  {
    names: "mount umount",
    does: configuresIfGivenOperands,
    examples: { mount: "", "umount /data": "system.configure:umount" },
  },
  { names: "hostname", does: configuresIfGivenOperands, examples: { "hostname -f": "" } },
  {
    names: "crontab",
    valued: "-u",
    does: when("-l", nothing, configures),
    examples: { "crontab -l": "", "crontab -r": "system.configure:crontab" },
  },
  {
    names: "sysctl",
    does: (call) =>
      call.has("-w", "-p") || call.operands.some((word) => word.includes("=")) ? configures(call) : undefined,
    examples: { "sysctl -n hw.ncpu": "", "sysctl vm.swappiness=1": "system.configure:sysctl" },
  },
  {
    names: "defaults timedatectl hostnamectl ip ifconfig nmcli route",
    does: whenOperand(
      "write delete del add set flush down up modify set-timezone set-time set-hostname",
      configures,
    ),
    examples: { "ip addr": "", "ip link set eth0 down": "system.configure:ip" },
  },
  {
    names: "ufw csrutil nft firewall-cmd",
    does: whenOperand(
      "disable reset flush",
      disables,
      whenOperand("status list", nothing, when("--state --list-all", nothing, configures)),
    ),
    examples: {
      "ufw disable": "security.disable:ufw",
      "ufw allow 80": "system.configure:ufw",
      "ufw status": "",
    },
  },
  {
    names: "iptables ip6tables",
    does: when("-F --flush", disables, when("-L --list -S", nothing, configures)),
    examples: { "iptables -F": "security.disable:iptables" },
  },
  {
    names: "setenforce",
    does: whenOperand("0 Permissive permissive", disables, configures),
    examples: { "setenforce 0": "security.disable:setenforce" },
  },
  {
    names: "auditctl spctl",
    does: when(
      "-D --master-disable --global-disable",
      disables,
      whenOperand("0", disables, when("-l -s --status", nothing, configures)),
    ),
    examples: { "auditctl -e 0": "security.disable:auditctl" },
  },
  {
    names: "aa-disable aa-teardown",
    does: can("security.disable", "apparmor"),
    examples: { "aa-teardown": "security.disable:apparmor" },
  },
];
