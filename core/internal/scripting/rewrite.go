package scripting

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// rewriter routes every expression that can allocate without bound through a guard of memory.go, since the
// interpreter counts only steps. The names that it adds start with "$", which no script can write.
type rewriter struct {
	temporaryCount      int
	attributeNames      map[string]bool // every name that follows a dot
	boundNames          map[string]bool // every name that the script itself binds, in any scope
	fixedSizeOperations map[*syntax.BinaryExpr]bool
	err                 error
}

// compileGuarded compiles a script with its guards, and returns the attribute names that it uses.
func compileGuarded(path string, source []byte) (*starlark.Program, map[string]bool, error) {
	options := &syntax.FileOptions{While: true, TopLevelControl: true}
	original, _, err := starlark.SourceProgramOptions(options, path, source, predeclared.Has)
	if err != nil {
		return nil, nil, err
	}
	r := rewriter{
		attributeNames: map[string]bool{}, boundNames: map[string]bool{},
		fixedSizeOperations: map[*syntax.BinaryExpr]bool{},
	}
	syntax.Walk(original, func(node syntax.Node) bool {
		if name, isName := node.(*syntax.Ident); isName {
			binding, isResolved := name.Binding.(*resolve.Binding)
			if isResolved && binding.Scope != resolve.Predeclared {
				r.boundNames[name.Name] = true
			}
		}
		return true
	})
	file, err := options.Parse(path, source, 0) // A tree can be resolved only once.
	if err != nil {
		return nil, nil, err
	}
	r.rewriteChildren(file)
	if r.err != nil {
		return nil, nil, r.err
	}
	compiled, err := starlark.FileProgram(file, predeclared.Has)
	return compiled, r.attributeNames, err
}

// augmentedOperators maps each guarded assignment to its operator.
var augmentedOperators = map[syntax.Token]syntax.Token{
	syntax.PLUS_EQ: syntax.PLUS, syntax.MINUS_EQ: syntax.MINUS, syntax.STAR_EQ: syntax.STAR,
	syntax.PERCENT_EQ: syntax.PERCENT, syntax.PIPE_EQ: syntax.PIPE, syntax.LTLT_EQ: syntax.LTLT,
}

// rewriteChildren finds a node's children by their types, so that it covers every kind of node.
func (r *rewriter) rewriteChildren(node syntax.Node) {
	for description, field := range reflect.ValueOf(node).Elem().Fields() {
		if !description.IsExported() {
			continue
		}
		switch child := field.Addr().Interface().(type) {
		case *syntax.Expr:
			if description.Name == "LHS" || description.Name == "Vars" {
				r.rewriteTarget(*child)
			} else if *child != nil {
				*child = r.rewriteExpression(*child)
			}
		case *[]syntax.Expr:
			for index, expression := range *child {
				(*child)[index] = r.rewriteExpression(expression)
			}
		case *[]syntax.Node:
			for _, clause := range *child {
				r.rewriteChildren(clause)
			}
		case *[]syntax.Stmt:
			var statements []syntax.Stmt
			for _, statement := range *child {
				r.rewriteChildren(statement)
				statements = append(statements, r.guardAssignment(statement)...)
			}
			*child = statements
		}
	}
}

// rewriteTarget leaves the target of an assignment assignable.
func (r *rewriter) rewriteTarget(target syntax.Expr) {
	var elements []syntax.Expr
	switch target := target.(type) {
	case *syntax.ParenExpr:
		elements = []syntax.Expr{target.X}
	case *syntax.TupleExpr:
		elements = target.List
	case *syntax.ListExpr:
		elements = target.List
	default:
		r.rewriteChildren(target)
	}
	for _, element := range elements {
		r.rewriteTarget(element)
	}
}

func createCall(name string, position syntax.Position, arguments ...syntax.Expr) syntax.Expr {
	function := &syntax.Ident{NamePos: position, Name: name}
	return &syntax.CallExpr{Fn: function, Lparen: position, Args: arguments, Rparen: position}
}

func (r *rewriter) rewriteExpression(expression syntax.Expr) syntax.Expr {
	r.rewriteChildren(expression)
	switch node := expression.(type) {
	case *syntax.Literal:
		if integer, isBig := node.Value.(*big.Int); isBig && integer.BitLen() > MaxIntegerBits {
			r.err = fmt.Errorf("%v: %w", node.TokenPos, newIntegerSizeError(integer.BitLen()))
		}
	case *syntax.BinaryExpr:
		if !slices.Contains(guardedOperators, node.Op) {
			break
		}
		if r.canGrow(node.Op, node.X, node.Y) {
			return createCall(formatOperatorName(node.Op), node.OpPos, node.X, node.Y)
		}
		r.fixedSizeOperations[node] = r.hasFixedSize(node.X) || r.hasFixedSize(node.Y)
	case *syntax.DotExpr:
		r.attributeNames[node.Name.Name] = true
		if slices.Contains(guardedMethodNames, node.Name.Name) {
			return createCall(methodGuardName, node.Dot, node)
		}
	case *syntax.CallExpr:
		for _, argument := range node.Args {
			spread, isUnary := argument.(*syntax.UnaryExpr)
			if isUnary && (spread.Op == syntax.STAR || spread.Op == syntax.STARSTAR) {
				spread.X = createCall(valueGuardName, spread.OpPos, spread.X)
			}
		}
	case *syntax.SliceExpr:
		return createCall(valueGuardName, node.Lbrack, node)
	case *syntax.ListExpr, *syntax.DictExpr, *syntax.Comprehension:
		return createCall(valueGuardName, syntax.Start(node), node)
	}
	return expression
}

// canGrow is false where an operand shows that the result has a fixed size, or is an integer with at most one more
// bit. A guard costs about as much as the operation, so typical arithmetic has none.
func (r *rewriter) canGrow(operator syntax.Token, operands ...syntax.Expr) bool {
	return operator == syntax.PERCENT || !slices.ContainsFunc(operands, func(operand syntax.Expr) bool {
		literal, isLiteral := operand.(*syntax.Literal)
		isAdditive := operator == syntax.PLUS || operator == syntax.MINUS
		return isLiteral && isAdditive && literal.Token == syntax.INT || r.hasFixedSize(operand)
	})
}

// hasFixedSize reports whether a rewritten expression is certainly a float, a vector or a rotation.
func (r *rewriter) hasFixedSize(expression syntax.Expr) bool {
	switch node := removeParentheses(expression).(type) {
	case *syntax.Literal:
		return node.Token == syntax.FLOAT
	case *syntax.Ident:
		_, isFloat := predeclared[node.Name].(starlark.Float)
		return isFloat && !r.boundNames[node.Name]
	case *syntax.CallExpr:
		function, isNamed := node.Fn.(*syntax.Ident)
		return isNamed && !r.boundNames[function.Name] &&
			slices.ContainsFunc(mathDefinitions, func(d definition) bool { return d.name == function.Name })
	case *syntax.BinaryExpr:
		return node.Op == syntax.SLASH || r.fixedSizeOperations[node]
	}
	return false
}

// guardAssignment turns "a[i] += y" into "$1 = a; $2 = i; $1[$2] += $guard($1[$2], y)", so that each part is
// evaluated once and a list is still extended in place.
func (r *rewriter) guardAssignment(statement syntax.Stmt) (statements []syntax.Stmt) {
	assignment, isAssignment := statement.(*syntax.AssignStmt)
	if !isAssignment {
		return []syntax.Stmt{statement}
	}
	operator, isGuarded := augmentedOperators[assignment.Op]
	if !isGuarded || !r.canGrow(operator, assignment.RHS) {
		return []syntax.Stmt{statement}
	}
	// store replaces a part of the target with a temporary, and returns another reference to that.
	store := func(part *syntax.Expr) syntax.Expr {
		r.temporaryCount++
		name := syntax.Ident{NamePos: assignment.OpPos, Name: fmt.Sprint("$", r.temporaryCount)}
		statements = append(statements,
			&syntax.AssignStmt{OpPos: name.NamePos, Op: syntax.EQ, LHS: new(name), RHS: *part})
		*part = new(name)
		return new(name)
	}
	var current syntax.Expr
	switch target := removeParentheses(assignment.LHS).(type) {
	case *syntax.Ident:
		current = new(*target)
	case *syntax.IndexExpr:
		current = &syntax.IndexExpr{
			X: store(&target.X), Lbrack: target.Lbrack, Y: store(&target.Y), Rbrack: target.Rbrack,
		}
	case *syntax.DotExpr:
		current = &syntax.DotExpr{X: store(&target.X), Dot: target.Dot, NamePos: target.NamePos, Name: target.Name}
	default:
		return []syntax.Stmt{statement} // The resolver refuses it.
	}
	assignment.RHS = createCall(formatOperatorName(assignment.Op), assignment.OpPos, current, assignment.RHS)
	return append(statements, assignment)
}

func removeParentheses(expression syntax.Expr) syntax.Expr {
	if enclosed, isEnclosed := expression.(*syntax.ParenExpr); isEnclosed {
		return removeParentheses(enclosed.X)
	}
	return expression
}
