export { notifyDecided, notifyFinished, notifyLab } from "./notify";
export { sendNotices } from "./send";
