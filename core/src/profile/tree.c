/* SPDX-License-Identifier: Apache-2.0 */
/* The tree of call stacks, whose size is fixed, and what each of its nodes has cost. */
#include "core.h"

/* Beyond these, a new path loses its callers, so that its function still gets its own cost. */
#define MAX_DEPTH      100
#define NODES_OF_PATHS (MAX_NODES * 3 / 4)
/* Every payer can have a root. */
#define NODES_OF_FUNCTIONS (MAX_NODES - MAX_PAYERS)

/* Returns 0 if there is no such child, and the tree has `limit` nodes. */
static uint16_t child_of(struct profile *profile, uint16_t parent, uint32_t function,
			 uint32_t limit)
{
	struct node *above = &profile->nodes[parent];
	uint16_t index = above->child;

	while (index != 0 && profile->nodes[index].function != function) {
		index = profile->nodes[index].sibling;
	}
	if (index == 0 && profile->node_count < limit) {
		index = (uint16_t)profile->node_count++;
		profile->nodes[index] = (struct node){
			.function = function,
			.parent = parent,
			.sibling = above->child,
			.depth = parent == 0 ? 0 : above->depth + 1,
			.interrupt = above->interrupt,
		};
		above->child = index;
	}
	return index;
}

uint16_t tree_root(struct fulmine_chip *chip, uint8_t payer)
{
	struct profile *profile = &chip->state->profile;
	uint16_t root = child_of(profile, 0, payer, MAX_NODES);

	profile->nodes[root].interrupt = payer_is_interrupt(chip, payer) ? payer : 0;
	return root;
}

void tree_open(struct fulmine_chip *chip)
{
	struct profile *profile = &chip->state->profile;

	profile->node_count = 1;
	profile->asleep =
		child_of(profile, tree_root(chip, PAYER_IDLE), FUNCTION_ASLEEP, MAX_NODES);
}

/* The entry point stays known, as it is there that an image is recognised. */
static const struct symbol *function_at(const struct fulmine_chip *chip, uint32_t pc)
{
	const struct symbol *symbol = symbol_at(&chip->symbols.functions, pc);

	return symbol != NULL && (!chip->state->profile.foreign || symbol->role == ROLE_START)
		       ? symbol
		       : NULL;
}

uint32_t tree_function_at(const struct fulmine_chip *chip, uint32_t pc)
{
	const struct symbol *symbol = function_at(chip, pc);

	return symbol != NULL ? symbol->address : FUNCTION_UNKNOWN;
}

const char *tree_name(const struct fulmine_chip *chip, const struct node *node)
{
	if (node->depth == 0) {
		return chip->state->ledger.payers[node->function].name;
	}

	const struct symbol *symbol = symbol_at(&chip->symbols.functions, node->function);

	return node->function == FUNCTION_ASLEEP ? "[asleep]"
	       : symbol != NULL                  ? symbol->name
						 : "[unknown]";
}

static uint16_t find_child(struct fulmine_chip *chip, uint16_t parent, uint32_t pc, bool indirect)
{
	struct profile *profile = &chip->state->profile;
	const struct node *above = &profile->nodes[parent];
	const struct symbol *symbol = function_at(chip, pc);
	uint32_t function = tree_function_at(chip, pc);

	if (above->depth > 0 && above->function == function) {
		return parent;
	}

	uint16_t index =
		child_of(profile, parent, function, above->depth < MAX_DEPTH ? NODES_OF_PATHS : 0);
	uint16_t root = parent;

	if (index == 0) {
		while (profile->nodes[root].depth > 0) {
			root = profile->nodes[root].parent;
		}
		index = child_of(profile, root, function, NODES_OF_FUNCTIONS);
	}
	if (index == 0) {
		return parent;
	}
	profile->nodes[index].role = symbol != NULL ? symbol->role : ROLE_NONE;
	if (profile->nodes[index].role == ROLE_SWITCH) {
		profile->nodes[index].interrupt = PAYER_SWITCH;
	} else if (indirect && above->role == ROLE_DISPATCH && symbol != NULL) {
		profile->nodes[index].interrupt = payer_of_interrupt(chip, symbol->name);
	}
	return index;
}

uint16_t tree_child(struct fulmine_chip *chip, uint16_t parent, uint32_t pc, bool indirect)
{
	struct edge *edge = &chip->state->profile.edges[(pc / 2 + parent * 2531u) % EDGE_SLOTS];

	if (edge->pc != pc || edge->from != parent) {
		*edge = (struct edge){pc, parent, find_child(chip, parent, pc, indirect)};
	}
	return edge->to;
}

void tree_charge(struct fulmine_chip *chip, uint32_t hart)
{
	struct chip_state *state = chip->state;
	struct profile *profile = &state->profile;
	const struct hart_clock *clock = &state->clock.harts[hart];
	struct hart_clock *charged = &profile->charged[hart];
	bool idles = hart == 0 && state->ledger.idles;
	struct node *node =
		&profile->nodes[idles ? profile->asleep : shadow_of(profile, hart)->node];
	uint64_t cycles = clock->cycles - charged->cycles;

	node->energy_pj += ledger_hart_pj(&state->clock.power, clock, charged);
	if (hart == 0) {
		node->energy_pj += (double)(int64_t)cycles * ledger_cycle_pj(chip);
	} else {
		cycles -= clock->spent[CAUSE_WAITING] - charged->spent[CAUSE_WAITING];
	}
	node->cycles += cycles;
	charged->cycles = clock->cycles;
	charged->spent[CAUSE_WORK] = clock->spent[CAUSE_WORK];
	charged->spent[CAUSE_WAITING] = clock->spent[CAUSE_WAITING];
	charged->far_words = clock->far_words;
}

void tree_spend(struct fulmine_chip *chip, uint32_t hart, double picojoules)
{
	struct profile *profile = &chip->state->profile;

	profile->nodes[shadow_of(profile, hart)->node].energy_pj += picojoules;
}
