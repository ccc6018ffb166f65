/* SPDX-License-Identifier: Apache-2.0 */

#ifndef FULMINE_SOC_CONTEXT_H_
#define FULMINE_SOC_CONTEXT_H_

/* Whether this trap suspended the ledger, and so must resume it. */
#define SOC_ESF_MEMBERS unsigned long ledger_suspended
#define SOC_ESF_INIT    0

#endif /* FULMINE_SOC_CONTEXT_H_ */
