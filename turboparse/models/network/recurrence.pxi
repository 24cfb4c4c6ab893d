"""The small network's forward pass, as in training/recurrent.py.

    x = the sum of the rows of a word's keys
    x = LSTMs(norm(x)) in the first layer, and x + LSTMs(norm(x)) in the others, one LSTM each way
    vector = projection(norm(x))

A group of sentences goes through together, so that each weight is fetched once for all of them. Its rows
are ordered by position, and then by sentence from the longest.
"""

cdef enum:
    GROUP_SENTENCES = 16
    GROUP_WORDS = 2048  # unless one sentence has more
    SHARE = 4  # each layer's matrices: of the input and of the state, forwards and then backwards


def instruction_sets():
    """Those that this processor has, the fastest first."""
    cdef vector[NamedProduct] products = usable_products()
    return [products[number].name.decode() for number in range(products.size())]


@cython.final
cdef class Recurrence:
    cdef object owner  # of the weights
    cdef Product product
    cdef Lookup rows
    cdef const int8_t[:, ::1] table
    cdef const float[::1] row_scales
    cdef vector[Dense] lstms
    cdef Dense projection, arc
    cdef int width, hidden, tags, length  # of an embedding; of a state; of the tags' stretch; of a vector

    cdef vector[int] group, starts  # its sentences; where each position's rows begin
    cdef vector[uint32_t] keys  # [word, key]
    cdef vector[int] table_rows  # likewise, or -1
    cdef Floats states, steps, gates, cells, arc_steps
    cdef vector[uint8_t] rounded, rounded_memory
    cdef Sums sums, memory_sums

    def __init__(self, network, str instruction_set):
        """`network.packed` has checked the shapes."""
        self.product = usable_products()[instruction_sets().index(instruction_set)].product
        self.owner, self.rows = network.packed, network.rows
        *lstms, projection, arc = self.owner
        for matrix in lstms:
            self.lstms.push_back((<Packed?>matrix).dense)
        self.projection, self.arc = (<Packed?>projection).dense, (<Packed?>arc).dense
        self.table, self.row_scales = network.table.values, network.table.scales
        self.width, self.hidden = self.table.shape[1], self.lstms[1].inputs
        self.tags, self.length = network.widths["tag"], sum(network.widths.values())
        cdef int widest = max(4 * self.hidden, self.projection.outputs, self.arc.outputs, self.width)
        self.gates.resize(GROUP_SENTENCES * widest)
        self.sums.resize(GROUP_SENTENCES * widest)
        self.memory_sums.resize(GROUP_SENTENCES * widest)
        self.rounded_memory.resize(GROUP_SENTENCES * widest)
        self.arc_steps.resize(GROUP_SENTENCES)

    def vectors(self, list sentences):
        """[word, dimension]."""
        cdef Run run
        line_up(run, sentences)
        found = np.empty((run.first_rows.back(), self.length), np.float32)
        cdef float[:, ::1] out = found
        cdef vector[pair[int, int]] order
        cdef size_t number
        cdef int words = 0
        with nogil:
            for number in range(run.words.size()):
                order.push_back(pair[int, int](-run.words[number].count, number))
            sort(order.begin(), order.end())
            self.group.clear()
            for number in range(order.size()):
                self.group.push_back(order[number].second)
                words -= order[number].first
                if self.group.size() == GROUP_SENTENCES or words >= GROUP_WORDS or number + 1 == order.size():
                    self.run_group(run, &out[0, 0])
                    self.group.clear()
                    words = 0
        return found

    cdef int run_group(self, const Run& run, float* out) except -1 nogil:
        cdef int position, active = self.group.size(), width = self.width
        cdef size_t layer
        self.starts.assign(1, 0)
        for position in range(run.words[self.group[0]].count):
            while run.words[self.group[active - 1]].count <= position:
                active -= 1
            self.starts.push_back(self.starts.back() + active)
        self.embed(run)
        for layer in range(self.lstms.size() // SHARE):
            self.round_states(width)
            if not layer:
                width = 2 * self.hidden
                self.states.assign(<size_t>self.starts.back() * width, 0)
            self.recur(&self.lstms[layer * SHARE], &self.lstms[layer * SHARE + 1], False)
            self.recur(&self.lstms[layer * SHARE + 2], &self.lstms[layer * SHARE + 3], True)
        self.round_states(width)
        self.project(run, out)

    cdef int embed(self, const Run& run) except -1 nogil:
        """In three passes over the group's keys, so that the fetches of each pass overlap."""
        cdef size_t words = self.starts.back(), word = 0, place
        cdef int position, member, row
        self.keys.resize(words * KEYS)
        self.table_rows.resize(words * KEYS)
        self.states.assign(words * self.width, 0)
        for position in range(<int>self.starts.size() - 1):
            for member in range(self.active_at(position)):
                list_keys(run.words[self.group[member]], position, &self.keys[word * KEYS])
                for place in range(word * KEYS, (word + 1) * KEYS):
                    fetch(&self.rows.entries[self.keys[place] & self.rows.mask], 1)
                word += 1
        for place in range(words * KEYS):
            row = self.table_rows[place] = self.rows.get(self.keys[place]) if self.keys[place] else -1
            if row >= 0:
                fetch(&self.table[row, 0], self.width)
                fetch(&self.row_scales[row], 1)
        for place in range(words * KEYS):
            row = self.table_rows[place]
            if row >= 0:
                add_embedding(&self.table[row, 0], self.row_scales[row], self.width,
                              &self.states[place // KEYS * self.width])

    cdef inline int active_at(self, int position) noexcept nogil:
        """How many of the group's sentences are long enough to have it."""
        return self.starts[position + 1] - self.starts[position]

    cdef int round_states(self, size_t width) except -1 nogil:
        cdef int row
        self.steps.resize(self.starts.back())
        self.rounded.resize(self.starts.back() * width)
        for row in range(self.starts.back()):
            self.steps[row] = round_row(&self.states[row * width], width, True, &self.rounded[row * width])

    cdef void multiply(
        self, const Dense* matrix, const uint8_t* values, const float* steps, int rows
    ) noexcept nogil:
        """The product and the biases, into `gates`."""
        cdef int row, outputs = matrix.outputs
        self.product(matrix, values, rows, self.sums.data())
        for row in range(rows):
            add_sums(matrix, &self.sums[row * outputs], steps[row], &self.gates[row * outputs])

    cdef int recur(self, const Dense* inputs, const Dense* memory, bint backwards) except -1 nogil:
        """Add one LSTM's states to its half of `states`. A sentence's memory is 0 until its turn comes."""
        cdef int hidden = self.hidden, length = self.starts.size() - 1, turn, position, member, active
        cdef size_t row
        cdef float* gates = self.gates.data()  # of one word at a time, so that they stay in the nearest cache
        self.cells.assign(GROUP_SENTENCES * hidden, 0)
        fill(self.rounded_memory.begin(), self.rounded_memory.end(), <uint8_t>MIDDLE)
        for turn in range(length):
            position = length - 1 - turn if backwards else turn
            row, active = self.starts[position], self.active_at(position)
            self.product(inputs, &self.rounded[row * inputs.inputs], active, self.sums.data())
            self.product(memory, self.rounded_memory.data(), active, self.memory_sums.data())
            for member in range(active):
                add_gates(
                    inputs, &self.sums[member * 4 * hidden], self.steps[row + member],
                    memory, &self.memory_sums[member * 4 * hidden], gates)
                advance_cells(
                    gates, hidden, &self.cells[member * hidden], &self.rounded_memory[member * hidden],
                    &self.states[(2 * (row + member) + backwards) * hidden])

    cdef void project(self, const Run& run, float* out) noexcept nogil:
        """The stretches after the tags' are hidden layers, and the first of them has one more product."""
        cdef int arc = self.arc.inputs, position, member, active
        cdef size_t row
        cdef float* own
        cdef float* vectors[GROUP_SENTENCES]
        for position in range(<int>self.starts.size() - 1):
            row, active = self.starts[position], self.active_at(position)
            self.multiply(&self.projection, &self.rounded[row * 2 * self.hidden], &self.steps[row], active)
            for member in range(active):
                own = &self.gates[member * self.projection.outputs]
                gelu(own + self.tags, self.length - self.tags)
                self.arc_steps[member] = round_row(
                    own + self.tags, arc, False, &self.rounded_memory[member * arc])
                vectors[member] = out + (run.first_rows[self.group[member]] + position) * self.length
                memcpy(vectors[member], own, self.length * sizeof(float))
            self.multiply(&self.arc, self.rounded_memory.data(), self.arc_steps.data(), active)
            for member in range(active):
                memcpy(vectors[member] + self.tags, &self.gates[member * self.arc.outputs],
                       arc * sizeof(float))
