/** Begins the name of each conversation in which `remit doctor` has its one harmless call judged. */
export const DOCTOR_SESSION = "remit-doctor-";

export const isDoctorSession = (name: string | null): boolean => name?.startsWith(DOCTOR_SESSION) ?? false;
