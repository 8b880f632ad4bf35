/* The machine's instructions. The assembler in generate/native reads this file too.
 *
 * Code is a row of 64-bit words: an instruction's number, then a word for each letter of its signature.
 *
 *   i  integer register      k  number                  F  format of a number    j  place in this routine
 *   o  object register       d  number, as a double     p  place of a routine
 *
 * and for the indexes of constants:
 *
 *   c  any                   R  record class            N  dict from numbers to an enum's members
 *   b  bytes                 C  CRC's polynomial        U  dict from classes to numbers
 *
 * Some letters go in groups.
 *
 *   ik     a sum: the register plus the number. Integer register 0 holds 0.
 *   orf    a value: the object in o or, unless r is -1, field f of it, which must be of class r.
 *   oikik  a span: the bytes in o or, if o is 0, those of the buffer between two sums.
 *
 * The first operand takes the result. Integers wrap at 64 bits.
 */

/* Add one when the meaning of an instruction, or of something in helpers.py, changes. */
#define REVISION "1"

#define INSTRUCTIONS(X) \
    /* Control */ \
    X(ENTER, "kk")                  /* starts a routine with so many integer and object registers */ \
    X(CALL, "pio")                  /* these two become the callee's registers 0 */ \
    X(RETURN, "")                   /* results are in the registers from 1 on, as arguments were */ \
    X(WAIT, "ik")                   /* ends the run, as lacking, unless the buffer has so many bytes */ \
    X(DECLINE, "")                  /* ends it with no verdict */ \
    X(FAIL, "")                     /* ends it with a refusal, unless a TRY is open */ \
    X(TRY, "j")                     /* the next failure goes on from there */ \
    X(END_TRY, "") \
    X(JUMP, "j") \
    X(SWITCH, "ikk")                /* least key, count: takes one of the JUMPs that follow, or none */ \
    X(SWITCH_CLASS, "orfUk")        /* the same, by the table's number for the value's class */ \
    X(IF_EQUAL, "iikj") \
    X(IF_UNEQUAL, "iikj") \
    X(IF_LESS, "iikj") \
    X(IF_NOT_LESS, "iikj") \
    X(IF_BELOW, "iikj")             /* unsigned */ \
    X(IF_NOT_BELOW, "iikj") \
    X(IF_NONE, "orfj") \
    X(IF_SOME, "orfj") \
    X(IF_NEXT, "ooij")              /* item, list, index: steps on, and jumps unless the list has ended */ \
    /* Integers */ \
    X(SET, "iik") \
    X(ADD, "iiik") \
    X(SUBTRACT, "iiik") \
    X(MULTIPLY, "iiik") \
    X(DIVIDE, "iiik")               /* signed, and rounding down */ \
    X(MODULO, "iiik") \
    X(AND, "iiik") \
    X(OR, "iiik") \
    X(XOR, "iiik") \
    X(SHIFT_LEFT, "iiik") \
    X(SHIFT_RIGHT, "iiik") \
    X(SHIFT_UNSIGNED, "iiik") \
    X(STATE, "ik")                  /* an integer of the connection's state */ \
    /* From integers to objects, and back */ \
    X(BOX, "oik") \
    X(BOX_UNSIGNED, "oik") \
    X(BOOLEAN, "oi") \
    X(NAMED, "oiN")                 /* the table's entry, or else the number */ \
    X(SCALE, "oikkd")               /* times, plus, over */ \
    X(FLOAT, "oiF")                 /* from its bits */ \
    X(UNBOX, "iorfkk")              /* least, most */ \
    X(UNBOX_UNSIGNED, "iorfkk") \
    X(LOW_BITS, "iorf")             /* of an integer of any size */ \
    X(UNSCALE, "iorfdddkdd")        /* times, plus, over, whether it rounds, least, most */ \
    X(FLOAT_BITS, "iorfF") \
    /* Objects */ \
    X(CONSTANT, "oc") \
    X(COPY, "oorf") \
    X(EXPECT, "orfc")               /* declines a value of any other class */ \
    X(MAKE, "oRo")                  /* empties the registers from the last operand on into a new record */ \
    X(NEW_LIST, "o") \
    X(APPEND, "oo")                 /* empties the second */ \
    X(COUNT, "iorf") \
    X(ITEM, "oorfi") \
    X(PYTHON, "ocok")               /* calls a helper on so many registers; its ValueError is a failure */ \
    /* Bytes */ \
    X(LENGTH, "i")                  /* of the buffer */ \
    X(SIZE, "io") \
    X(BYTES, "ooikik") \
    X(PADDED, "ooikikik")           /* with zeros, to at least this size */ \
    X(FIND, "ioikikbk")             /* pattern, unit: its offset in the span, or -1 */ \
    X(STARTS, "ioikikoikik") \
    X(ENDS, "ioikikoikik") \
    X(CRC, "ioikikC")               /* goes on from what the register holds */ \
    X(SUM, "ioikikkkk")             /* modulus, word, running */ \
    /* Reading */ \
    X(READ, "o")                    /* the buffer is this object's, which may be any row of bytes */ \
    X(SWAP_BUFFER, "o")             /* with the bytes in the register; a second time undoes it */ \
    X(LOAD_BYTE, "iik") \
    X(LOAD, "iikF") \
    X(LOAD_BOXED_BYTE, "oik") \
    X(LOAD_BOXED, "oikF") \
    X(LOAD_VARINT, "iiikikkk")      /* number, position after it, start, end, bits, whether on a stream */ \
    X(LOAD_LIST, "oikiF")           /* start, count */ \
    X(TEXT, "ooikikkk")             /* encoding, whether it ends at a zero byte */ \
    /* Writing */ \
    X(WRITE, "")                    /* the buffer is a new, empty one */ \
    X(ENCODE, "oorfk")              /* ASCII text may stand for its own bytes */ \
    X(HOLDS, "iorfk")               /* whether a text has this character */ \
    X(PUT, "ikF") \
    X(PUT_UNBOXED, "orfkkF")        /* least, most */ \
    X(PUT_UNBOXED_BYTE, "orf")      /* 0 to 255 */ \
    X(PUT_VARINT, "i") \
    X(PUT_LIST, "orfF") \
    X(PUT_BYTES, "o") \
    X(PUT_UTF_16, "orfk")           /* whether little-endian */ \
    X(PUT_PADDED, "ok")             /* with zeros, to this size */ \
    X(FILL, "bik")                  /* pattern, count */ \
    X(PATCH, "iii")                 /* start, size, tail: moves the buffer's tail in place of those bytes */ \
    X(NOTE, "oikiki")               /* see Note and Recall in the plan */ \
    X(RECALL, "ioikiki")
