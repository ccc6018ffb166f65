/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Both emulators are slow on a page that a PMP entry covers in part, as the image's last one is.
 * This leaves nothing there but the initial values of variables.
 */
. = ALIGN(0x1000);
