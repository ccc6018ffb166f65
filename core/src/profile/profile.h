/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Cost by call stack. The feed tells of each jump that may leave a function, and of each trap. From
 * those the profiler keeps a shadow of every thread's stack, and one tree of all stacks seen.
 */
#ifndef CORE_PROFILE_H
#define CORE_PROFILE_H

#define MAX_NODES  32768
#define MAX_FRAMES 256 /* a deeper stack forgets its outer half */
#define EDGE_SLOTS 8192

/* How a block's last instruction may leave its function. */
enum crossing {
	CROSSING_NONE,
	CROSSING_JUMP,
	CROSSING_INDIRECT_JUMP,
	CROSSING_CALL,
	CROSSING_INDIRECT_CALL,
	CROSSING_RETURN,
	CROSSING_TRAP_RETURN,
};

/* In the place of a function's address, which is even. */
enum {
	FUNCTION_UNKNOWN = 1,
	FUNCTION_ASLEEP = 3,
};

/* A function, as reached by one path. Node 0 is the parent of the roots, which stand for payers. */
struct node {
	uint64_t calls;
	uint64_t cycles;
	double energy_pj;
	uint32_t function; /* or a root's payer */
	uint16_t parent;
	uint16_t child;
	uint16_t sibling;
	uint8_t depth;     /* 0 for a root */
	uint8_t interrupt; /* its payer, if that is not the thread */
	char role;
};

/* Where a call from a node to an address has led before. */
struct edge {
	uint32_t pc;
	uint16_t from;
	uint16_t to;
};

struct frame {
	uint32_t returns_to;
	uint16_t node;
	bool trap;
};

struct shadow {
	struct frame frames[MAX_FRAMES];
	uint32_t depth;
	uint16_t node;
	uint8_t payer;
	uint32_t thread; /* its address */
	uint64_t ran_at;
};

struct profile {
	struct node nodes[MAX_NODES];
	uint32_t node_count;
	struct edge edges[EDGE_SLOTS];
	/* Hart 0's threads, then the workers. */
	struct shadow shadows[MAX_THREADS + HARTS - 1];
	uint32_t running[HARTS];
	struct hart_clock charged[HARTS]; /* the clocks as far as they are in the tree */
	uint16_t asleep;                  /* the node of the idle chip */
	bool foreign;                     /* the image that runs is not the one with the symbols */
};

static inline struct shadow *shadow_of(struct profile *profile, uint32_t hart)
{
	return &profile->shadows[profile->running[hart]];
}

/* tree.c */
void tree_open(struct fulmine_chip *chip);
uint16_t tree_root(struct fulmine_chip *chip, uint8_t payer);
/* The node for the function that holds `pc`, called from another. */
uint16_t tree_child(struct fulmine_chip *chip, uint16_t parent, uint32_t pc, bool indirect);
uint32_t tree_function_at(const struct fulmine_chip *chip, uint32_t pc);
const char *tree_name(const struct fulmine_chip *chip, const struct node *node);
/* Brings the tree up to the hart's clock, at the ledger's present prices. */
void tree_charge(struct fulmine_chip *chip, uint32_t hart);
void tree_spend(struct fulmine_chip *chip, uint32_t hart, double picojoules);

/* stacks.c */
void profile_reset(struct fulmine_chip *chip);
/* These concern the hart whose turn it is. `next` is the address after the jump's own. */
void profile_cross(struct fulmine_chip *chip, enum crossing crossing, uint32_t next, uint32_t pc);
void profile_trap(struct fulmine_chip *chip, uint32_t cause, uint32_t pc);
/* The hart's first instruction after a reset or a trap is here. */
void profile_arrive(struct fulmine_chip *chip, uint32_t pc);
/* Where the hart's calls and traps return to, from the innermost. Returns how many it gave. */
uint32_t profile_backtrace(const struct fulmine_chip *chip, uint32_t hart, uint32_t *returns,
			   uint32_t most);

/* threads.c */
/* Hart 0 goes on in the thread that the kernel now points at. */
void threads_switch(struct fulmine_chip *chip);
/* Its thread starts afresh, perhaps in the place of one that has ended. */
void threads_begin(struct fulmine_chip *chip);
/* The name of hart 0's thread, and its address, which is 0 before the first switch. */
const char *profile_thread(const struct fulmine_chip *chip);
uint32_t profile_thread_address(const struct fulmine_chip *chip);

/* json.c */
/* The report's members `functions`, `threads` and `stacks`, each followed by a comma. */
void profile_print(FILE *out, const struct fulmine_chip *chip);

#endif /* CORE_PROFILE_H */
